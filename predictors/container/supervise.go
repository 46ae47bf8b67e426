package container

import (
	"context"
	"log/slog"
	"os"
	"os/exec"
	"slices"
	"syscall"
	"time"

	"github.com/prometheus/procfs"
)

// supervise runs a server that would cut its answers short on SIGTERM. When ctx ends, the server gets that signal only once
// its port has no connection left. The kubelet's grace period bounds the wait. It returns the server's exit code.
func supervise(ctx context.Context, program string, command []string, port uint64, log *slog.Logger) (int, error) {
	server := &exec.Cmd{Path: program, Args: command, Stdout: os.Stdout, Stderr: os.Stderr}
	if err := server.Start(); err != nil {
		return 0, err
	}
	running, ended := context.WithCancel(context.WithoutCancel(ctx))
	defer ended()
	defer context.AfterFunc(ctx, func() {
		log.Info("draining", "port", port)
		for hasConnections(port) && running.Err() == nil {
			time.Sleep(500 * time.Millisecond) // each look costs the kernel several milliseconds
		}
		_ = server.Process.Signal(syscall.SIGTERM) // it may have ended by itself
	})()
	_ = server.Wait() // ProcessState says how it ended
	if status, ok := server.ProcessState.Sys().(syscall.WaitStatus); ok && status.Signaled() {
		return 128 + int(status.Signal()), nil
	}
	return server.ProcessState.ExitCode(), nil
}

func hasConnections(port uint64) bool {
	const established = 1
	proc, err := procfs.NewDefaultFS()
	if err != nil {
		return false
	}
	v4, _ := proc.NetTCP()  //nolint:staticcheck // a pod has few sockets, and netlink would take another library
	v6, _ := proc.NetTCP6() //nolint:staticcheck // as above
	for _, socket := range slices.Concat(v4, v6) {
		if socket.LocalPort == port && socket.St == established {
			return true
		}
	}
	return false
}
