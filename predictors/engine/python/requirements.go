package python

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/salver-dev/salver/pkg/contract"
)

// ErrInstall is wrapped by the errors of Install.
var ErrInstall = errors.New("requirements.txt cannot be installed")

var anyURL = regexp.MustCompile(`\w+://\S+`)

// IsBaked reports whether every line of a requirements file is in the one that the image was built with.
// uv cannot tell, as it does not look at PYTHONPATH.
func IsBaked(requirements, baked string) bool {
	lines := func(file string) (all []string) {
		text, _ := os.ReadFile(file)
		for line := range strings.Lines(strings.ToLower(strings.TrimPrefix(string(text), "\ufeff"))) {
			if line, _, _ = strings.Cut(line, "#"); strings.TrimSpace(line) != "" {
				all = append(all, strings.Join(strings.Fields(line), ""))
			}
		}
		return all
	}
	have := lines(baked)
	return len(have) > 0 && !slices.ContainsFunc(lines(requirements), func(line string) bool { return !slices.Contains(have, line) })
}

// Install puts the packages of a requirements file in a folder under dir, and returns that folder. It
// returns "" if the interpreter has them all. uv's own variables, such as UV_DEFAULT_INDEX, apply.
func Install(ctx context.Context, python, requirements, dir string, log *slog.Logger) (string, error) {
	python, err := exec.LookPath(python)
	if err != nil {
		return "", fmt.Errorf("%w: %w; name one with --python", ErrInterpreter, err)
	}
	uv, err := exec.LookPath(filepath.Join(filepath.Dir(python), "uv"))
	if err != nil {
		if uv, err = exec.LookPath("uv"); err != nil {
			return "", fmt.Errorf(`%w: it needs uv; run "pip install uv", or pass --requirements=false`, ErrInstall)
		}
	}
	for _, path := range []*string{&python, &uv, &requirements, &dir} {
		if *path, err = filepath.Abs(*path); err != nil {
			return "", err
		}
	}
	install := func(args ...string) ([]byte, error) {
		cmd := exec.CommandContext(ctx, uv, append([]string{"pip", "install", "--no-config", "--no-progress", "--color=never",
			"--python", python, "--requirement", requirements}, args...)...)
		// A path in the file is relative to it. The cache would be a second copy, on a disk that is thrown away.
		cmd.Dir, cmd.Env = filepath.Dir(requirements), append([]string{"UV_NO_CACHE=1"}, os.Environ()...)
		return cmd.CombinedOutput()
	}

	if out, err := install("--dry-run", "--offline", "--break-system-packages"); err == nil && bytes.Contains(out, []byte("Would make no changes")) {
		return "", nil
	}
	log.Info("installing requirements.txt")
	packages := filepath.Join(dir, "packages")
	if err := os.RemoveAll(packages); err != nil {
		return "", err
	}
	out, err := install("--target", packages, "--compile-bytecode")
	text := anyURL.ReplaceAllStringFunc(strings.Join(strings.Fields(string(out)), " "), contract.RedactURI)
	if err != nil {
		return "", fmt.Errorf("%w: uv ended with %w: %s", ErrInstall, err, strings.ToValidUTF8(text[max(0, len(text)-1500):], ""))
	}
	log.Info("installed requirements.txt", "uv", text)
	return packages, nil
}
