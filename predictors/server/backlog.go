package server

import (
	"net"
	"net/http"
	"sync/atomic"
	"time"

	"github.com/salver-dev/salver/predictors/internal/connections"
)

// overloadLasts is how long after a refusal the server counts as overloaded.
const overloadLasts = time.Second

// connectionKey is the context's key for a request's net.Conn.
type connectionKey struct{}

// backlog watches the HTTP/2 connection on which a request was last refused for overload. One goroutine reads all
// requests of such a connection in order, so the next refusals wait in its socket, where Go's scheduler cannot see them.
type backlog struct {
	last atomic.Pointer[rejection]
}

type rejection struct {
	connection net.Conn
	at         time.Time
}

func (b *backlog) noteRejection(r *http.Request) {
	if connection, ok := r.Context().Value(connectionKey{}).(net.Conn); ok && r.ProtoMajor > 1 {
		b.last.Store(&rejection{connection, time.Now()})
	}
}

// Pending reports whether the server is overloaded and has not read all that the connection has received.
func (b *backlog) Pending() bool {
	last := b.last.Load()
	if last == nil {
		return false
	}
	if time.Since(last.at) > overloadLasts {
		b.last.CompareAndSwap(last, nil)
		return false
	}
	return connections.HasUnread(last.connection)
}
