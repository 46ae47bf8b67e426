// Package toolbox gives tests the real programs that they run against, at the versions pinned in
// hack/envs. A program that cannot be installed fails the test.
package toolbox

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// T is the part of testing.TB that Ginkgo's GinkgoT has too.
type T interface {
	Helper()
	Fatalf(format string, args ...any)
}

// Root returns the top folder of the checkout.
func Root(t T) string {
	t.Helper()
	if root := os.Getenv("SALVER_CHECKOUT"); root != "" {
		return root // a suite that was compiled beforehand runs elsewhere
	}
	dir, err := os.Getwd()
	if err != nil {
		t.Fatalf("finding the checkout: %v", err)
	}
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "hack", "env")); err == nil {
			return dir
		}
	}
	t.Fatalf("the test does not run inside a checkout")
	return ""
}

// Program returns the path of a program of the environment hack/envs/ENV.txt.
func Program(t T, env, name string) string {
	t.Helper()
	return filepath.Join(cached(t, "env", env), "bin", name)
}

// HubModel returns the folder of a model from Hugging Face.
func HubModel(t T, name string) string {
	t.Helper()
	return cached(t, "hubmodel", name)
}

// cached runs a script of hack/ that prints a folder in the cache.
func cached(t T, script, name string) string {
	t.Helper()
	cmd := exec.Command(filepath.Join(Root(t), "hack", script), name)
	cmd.Stderr = os.Stderr
	folder, err := cmd.Output()
	if err != nil {
		t.Fatalf("hack/%s %s: %v", script, name, err)
	}
	return strings.TrimSpace(string(folder))
}
