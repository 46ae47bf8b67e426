//go:build unix

package connections

import (
	"net"
	"syscall"
)

// HasUnread reports whether bytes wait in a connection's socket. It takes none, and does not block.
func HasUnread(connection net.Conn) bool {
	socket, ok := connection.(syscall.Conn)
	if !ok {
		return false
	}
	raw, err := socket.SyscallConn()
	if err != nil {
		return false
	}
	n := 0
	// Control does not wait for the goroutine that reads, as Read would. Go's sockets are all non-blocking.
	err = raw.Control(func(fd uintptr) { n, _, _ = syscall.Recvfrom(int(fd), make([]byte, 1), syscall.MSG_PEEK) })
	return err == nil && n > 0
}
