package python

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/salver-dev/salver/predictors/engine"
	"github.com/salver-dev/salver/predictors/internal/memory"
)

// maxLine is the longest line of a worker's output that is logged in one piece.
const maxLine = 16 << 10

// worker is one Python process. It takes one call at a time, on a socket of its own, so that nothing that
// the model prints can be taken for an answer.
type worker struct {
	cmd    *exec.Cmd
	socket net.Conn
	// exited is closed when the process has ended.
	exited chan struct{}
	kill   func()
	budget *memory.Budget
	// fetch is Modules.Fetch, in a shared worker.
	fetch func(ctx context.Context, name string) error
}

// brokenError says that a worker is of no more use.
type brokenError struct{ error }

func (e brokenError) Unwrap() error { return e.error }

func (l *launcher) spawn(path string) (*worker, error) {
	ours, theirs, err := socketPair()
	if err != nil {
		return nil, err
	}
	defer func() { _ = theirs.Close() }()
	output, printed := io.Pipe()
	cmd := exec.Command(l.command[0], append(slices.Clone(l.command[1:]), path)...)
	cmd.Env, cmd.ExtraFiles, cmd.Stdout, cmd.Stderr = l.env, []*os.File{theirs}, printed, printed
	// In a group of its own, Ctrl-C does not cut its request short, and its children can be ended with it.
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	dieWithServer(cmd.SysProcAttr)
	cmd.WaitDelay = time.Second
	if err := cmd.Start(); err != nil {
		return nil, errors.Join(err, ours.Close())
	}

	w := &worker{cmd: cmd, socket: ours, exited: make(chan struct{}), budget: l.budget, fetch: l.fetch}
	killGroup := sync.OnceFunc(func() { _ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) })
	w.kill = func() {
		killGroup()
		<-w.exited
		_ = ours.Close()
	}
	logged := make(chan struct{})
	go func() {
		logLines(output, l.log.With("worker", cmd.Process.Pid))
		close(logged)
	}()
	go func() {
		_ = cmd.Wait() // ProcessState says how it ended
		killGroup()    // a child of its own could keep the socket open
		_ = printed.Close()
		<-logged
		close(w.exited)
	}()
	return w, nil
}

func socketPair() (ours net.Conn, theirs *os.File, err error) {
	// The lock keeps a worker that starts meanwhile from inheriting either end.
	syscall.ForkLock.RLock()
	fds, err := syscall.Socketpair(syscall.AF_UNIX, syscall.SOCK_STREAM, 0)
	if err == nil {
		syscall.CloseOnExec(fds[0])
		syscall.CloseOnExec(fds[1])
	}
	syscall.ForkLock.RUnlock()
	if err != nil {
		return nil, nil, err
	}
	file, theirs := os.NewFile(uintptr(fds[0]), "server"), os.NewFile(uintptr(fds[1]), "worker")
	defer func() { _ = file.Close() }()
	if ours, err = net.FileConn(file); err != nil {
		return nil, nil, errors.Join(err, theirs.Close())
	}
	return ours, theirs, nil
}

func logLines(output io.Reader, log *slog.Logger) {
	for lines := bufio.NewReaderSize(output, maxLine); ; {
		line, err := lines.ReadSlice('\n')
		if text := strings.TrimRight(string(line), "\r\n"); text != "" {
			log.Info("the model printed", "text", text)
		}
		if err != nil && !errors.Is(err, bufio.ErrBufferFull) {
			return
		}
	}
}

// call kills the worker if ctx ends first: Python cannot be interrupted safely.
func (w *worker) call(ctx context.Context, request message) (message, error) {
	exhausted := memory.ErrExhausted
	if request.lend != nil {
		loan := request.lend()
		defer loan.Return()
		if loan.Cut {
			exhausted = errors.Join(exhausted, memory.ErrBusy)
		}
		// The inputs are copied once on each side of the socket.
		if request.Allowance = loan.Bytes - 2*memory.Size(request.tensors); request.Allowance <= 0 {
			return message{}, exhausted
		}
	}
	stop := context.AfterFunc(ctx, w.kill)
	reply, err := w.exchange(ctx, request)
	switch {
	case !stop():
		return reply, brokenError{ctx.Err()}
	case err != nil:
		return reply, brokenError{w.causeOfEnd(err)}
	case reply.Exhausted:
		return reply, exhausted
	case reply.BadInput:
		return reply, engine.BadInput("%s", reply.Error)
	case reply.Error != "":
		return reply, &engine.ModelError{Message: reply.Error, Step: reply.Step, Traceback: reply.Traceback}
	}
	return reply, nil
}

// exchange fails only if the socket does.
func (w *worker) exchange(ctx context.Context, request message) (message, error) {
	for {
		if err := send(w.socket, request); err != nil {
			return message{}, err
		}
		reply, err := receive(w.socket)
		if err == nil && reply.HasChannel {
			reply.loadChannel, err = w.receiveChannel()
		}
		if err != nil || reply.Import == "" || w.fetch == nil {
			return reply, err
		}
		request = message{}
		if err := w.fetch(ctx, reply.Import); err != nil {
			request.Error = err.Error()
		}
	}
}

// causeOfEnd says why the socket failed.
func (w *worker) causeOfEnd(socketErr error) error {
	defer w.kill()
	select {
	case <-w.exited:
	case <-time.After(2 * w.cmd.WaitDelay):
		return fmt.Errorf("the Python worker was stopped: %w", socketErr)
	}
	if status, ok := w.cmd.ProcessState.Sys().(syscall.WaitStatus); ok && status.Signal() == syscall.SIGKILL {
		if w.budget == nil {
			return fmt.Errorf("%w, with no memory limit; raise resources.requests.memory, or lower --workers", ErrOutOfMemory)
		}
		return fmt.Errorf("%w; raise resources.limits.memory above %s, or lower --workers", ErrOutOfMemory, w.budget)
	}
	return fmt.Errorf("the Python worker ended (%s); its last output is in the log", w.cmd.ProcessState)
}
