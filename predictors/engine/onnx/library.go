package onnx

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// listFolders prints where pip and conda put the library, without importing it.
const listFolders = `
import importlib.util, sys
package = importlib.util.find_spec("onnxruntime")
for folder in package.submodule_search_locations if package else []:
    print(folder + "/capi")
print(sys.prefix + "/lib")
`

// FindLibrary looks for ONNX Runtime in a Python interpreter's environment, if one is given, and then
// beside this program.
func FindLibrary(ctx context.Context, python string) (string, error) {
	var folders []string
	if python != "" {
		out, err := exec.CommandContext(ctx, python, "-I", "-c", listFolders).Output()
		if err != nil {
			return "", fmt.Errorf("%w: asking %s for it: %w", ErrLibrary, python, err)
		}
		folders = strings.Split(strings.TrimSpace(string(out)), "\n")
	}
	if program, err := os.Executable(); err == nil {
		folders = append(folders, filepath.Dir(program))
	}
	for _, folder := range folders {
		entries, _ := os.ReadDir(folder) // one that is absent has no library
		for _, entry := range entries {
			if strings.HasPrefix(entry.Name(), "libonnxruntime.") {
				// The library finds those that it needs from where it really lies.
				return filepath.EvalSymlinks(filepath.Join(folder, entry.Name()))
			}
		}
	}
	return "", fmt.Errorf(`%w: it was not found. Run "pip install onnxruntime" and pass that interpreter as --python, `+
		"or name libonnxruntime.so (1.24 or later) with --onnxruntime or SALVER_ONNXRUNTIME", ErrLibrary)
}
