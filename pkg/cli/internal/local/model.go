package local

import (
	"context"
	"fmt"
	"os"
	"strings"

	"github.com/salver-dev/salver/pkg/contract"
)

// Name is the model's name in the paths of a server that Model starts, and Revision is the revision in its responses.
const (
	Name     = "model"
	Revision = "local"
)

// Model serves one model on loopback, in a process of its own, so that two models' Python code never meets. args are
// the container's flags. say gets the lines of its log that explain a wait.
func Model(ctx context.Context, title string, args []string, say func(string, ...any)) (url string, stop func(), err error) {
	dir, err := os.MkdirTemp("", "salver-model-")
	if err != nil {
		return "", nil, err
	}
	ended := make(chan error, 1)
	args = append(args, "--name="+Name, "--host=127.0.0.1", "--port=0", "--model-dir="+dir, "--termination-log=", "--inner-port=0")
	slow := func(format string, args ...any) {
		if line := fmt.Sprintf(format, args...); strings.HasPrefix(line, title+": installing") || strings.HasPrefix(line, title+": downloading") {
			say("%s", line)
		}
	}
	p, err := startProcess(title, args, environment{"K_REVISION": "", contract.EnvTemplate: Revision}, slow, ended)
	if err != nil {
		_ = os.Remove(dir)
		return "", nil, err
	}
	stop = func() {
		p.stop()
		_ = os.RemoveAll(dir)
	}
	select {
	case address := <-p.ready:
		return "http://" + address, stop, nil
	case err = <-ended:
	case <-ctx.Done():
		err = ctx.Err()
	}
	stop()
	return "", nil, err
}
