package local

import (
	"bufio"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"os"
	"os/exec"
	"slices"
	"strings"
)

// ContainerCommand is the argument that makes this program the serving container.
const ContainerCommand = "container"

type process struct {
	// ready gives the address once the model has loaded.
	ready chan string
	input io.Closer
	done  chan struct{}
}

// startProcess starts the serving container as a child process, and sends one error to ended when the child exits.
func startProcess(component string, args []string, env environment, say func(string, ...any), ended chan<- error) (*process, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	cmd := exec.Command(self, append([]string{ContainerCommand}, args...)...)
	cmd.Args[0], cmd.Env = "salver", os.Environ()
	for name, value := range env {
		cmd.Env = append(cmd.Env, name+"="+value)
	}
	input, inputErr := cmd.StdinPipe()
	log, logErr := cmd.StderrPipe()
	cmd.Stdout = cmd.Stderr
	if err := cmp.Or(inputErr, logErr); err != nil {
		return nil, err
	}
	if err := cmd.Start(); err != nil {
		return nil, fmt.Errorf("starting the %s: %w", component, err)
	}
	p := &process{ready: make(chan string, 1), input: input, done: make(chan struct{})}
	go func() {
		defer close(p.done)
		cause := p.follow(log, func(line string) { say("%s: %s", component, line) })
		_ = cmd.Wait()
		ended <- fmt.Errorf("the %s stopped: %s", component, cmp.Or(cause, cmd.ProcessState.String()))
	}()
	return p, nil
}

// follow shows the server's log, and returns the cause of its failure. What the user's code prints passes as it is.
func (p *process) follow(log io.Reader, show func(string)) (cause string) {
	var (
		lines   = bufio.NewReader(log)
		address string
		loaded  bool
	)
	for {
		line, err := lines.ReadString('\n')
		if line == "" && err != nil {
			return cause
		}
		var entry map[string]any
		_ = json.Unmarshal([]byte(line), &entry)
		switch message, _ := entry["msg"].(string); {
		case message == "":
			show(strings.TrimSuffix(line, "\n"))
		case message == "listening" && address == "":
			address = fmt.Sprint(entry["address"])
		case message == "cannot serve":
			cause = fmt.Sprint(entry["error"])
		default:
			if show(message + attributes(entry)); message == "ready" && !loaded {
				loaded = true
				p.ready <- address
			}
		}
	}
}

func attributes(entry map[string]any) (text string) {
	for _, key := range slices.Sorted(maps.Keys(entry)) {
		if !slices.Contains([]string{"time", "level", "msg", "model", "revision"}, key) {
			text += fmt.Sprintf(" %s=%v", key, entry[key])
		}
	}
	return text
}

func (p *process) stop() {
	_ = p.input.Close()
	<-p.done
}
