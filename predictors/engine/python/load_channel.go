package python

import (
	"errors"
	"net"
	"os"
	"syscall"
)

// receiveChannel receives the socket that follows a reply. The channel leads to the same process, so a call on it
// that outlasts its context still kills the whole worker.
func (w *worker) receiveChannel() (*worker, error) {
	control := make([]byte, syscall.CmsgSpace(4))
	_, n, _, _, err := w.socket.(*net.UnixConn).ReadMsgUnix(make([]byte, 1), control)
	if err != nil {
		return nil, err
	}
	messages, err := syscall.ParseSocketControlMessage(control[:n])
	if err != nil || len(messages) != 1 {
		return nil, errors.Join(errors.New("it sent no socket"), err)
	}
	descriptors, err := syscall.ParseUnixRights(&messages[0])
	if err != nil {
		return nil, err
	}
	file := os.NewFile(uintptr(descriptors[0]), "channel")
	defer func() { _ = file.Close() }()
	loadChannel := *w
	loadChannel.socket, err = net.FileConn(file)
	return &loadChannel, err
}

// closeChannel closes a load channel, and leaves its worker running.
func (w *worker) closeChannel() { _ = w.socket.Close() }
