package python

import (
	"bytes"
	"context"
	"encoding/json"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

var (
	pin = regexp.MustCompile(`^([a-z0-9][\w.-]*)(?:\[[\w,-]*\])?(?:==([\w.+!]+))?$`)
	// helpers read each other's files within a major version. A training library is held to its very version.
	helpers = []string{"cloudpickle", "joblib", "numpy", "packaging", "pandas", "pyyaml", "scipy", "setuptools", "typing-extensions"}
)

// SeemsMet reports whether a model may start without the requirements file that MLflow wrote for it. That file pins all
// that was imported when the model was saved, such as MLflow itself, and psutil if it was at hand. A package that the
// interpreter lacks counts only if the model's code or pickle names it.
func SeemsMet(ctx context.Context, python, requirements string) bool {
	text, err := os.ReadFile(requirements)
	have := installed(ctx, python)
	var absent [][]byte
	for line := range strings.Lines(strings.ToLower(string(text))) {
		line, _, _ = strings.Cut(line, "#")
		found := pin.FindStringSubmatch(strings.TrimSpace(line))
		if found == nil && strings.TrimSpace(line) != "" {
			return false
		} else if found == nil {
			continue
		}
		name, wanted := packageName(found[1]), found[2]
		switch version, present := have[name]; {
		case name == "mlflow" || present && (wanted == "" || version == wanted):
		case wanted == "":
			return false // MLflow pins what it finds, so a person has asked for this one
		case !present:
			absent = append(absent, []byte(strings.ReplaceAll(name, "-", "_")))
		case !slices.Contains(helpers, name) || major(version) != major(wanted):
			return false
		}
	}
	return err == nil && len(have) > 0 && !namesAny(filepath.Dir(requirements), absent)
}

func packageName(name string) string {
	return strings.TrimSuffix(strings.TrimSuffix(strings.NewReplacer("_", "-", ".", "-").Replace(strings.ToLower(name)), "-skinny"), "-cpu")
}

func major(version string) string { return strings.Split(version, ".")[0] }

// installed returns nothing if uv cannot tell.
func installed(ctx context.Context, python string) map[string]string {
	var packages []struct{ Name, Version string }
	if uv, err := uvFor(python); err == nil {
		out, _ := uv.pip(ctx, "list", "--format=json").Output()
		_ = json.Unmarshal(out, &packages)
	}
	versions := map[string]string{}
	for _, p := range packages {
		versions[packageName(p.Name)] = p.Version
	}
	return versions
}

// namesAny also returns true if it cannot tell.
func namesAny(folder string, modules [][]byte) (named bool) {
	const mostRead = 256 << 20
	err := filepath.WalkDir(folder, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || len(modules) == 0 || !slices.Contains([]string{".py", ".pkl", ".pickle"}, filepath.Ext(path)) {
			return err
		}
		if info, err := entry.Info(); err != nil || info.Size() > mostRead {
			return fs.ErrInvalid
		}
		content, err := os.ReadFile(path)
		named = named || slices.ContainsFunc(modules, func(module []byte) bool { return bytes.Contains(content, module) })
		return err
	})
	return named || err != nil
}

// Interpreter is the name or path of one.
type Interpreter string

// LacksTorch reports whether the interpreter cannot run a Hugging Face model's PyTorch weights.
func (i Interpreter) LacksTorch() bool {
	const script = `from importlib.util import find_spec; exit(not (find_spec("torch") and find_spec("transformers")))`
	return exec.Command(string(i), "-c", script).Run() != nil
}
