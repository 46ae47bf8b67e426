// Package connections limits a server's idle connections, and detects unread bytes on a socket.
package connections

import (
	"container/list"
	"net"
	"net/http"
	"sync"
	"time"
)

// IdleLimiter bounds the connections that have no request under way.
type IdleLimiter struct {
	Max int

	mu sync.Mutex
	// waiting is ordered by idle time, longest first.
	waiting list.List
	places  map[net.Conn]*list.Element
}

// NewIdleLimiter returns a limiter that keeps up to limit idle connections open.
func NewIdleLimiter(limit int) *IdleLimiter {
	return &IdleLimiter{Max: limit, places: map[net.Conn]*list.Element{}}
}

// idleConn is a connection and the time at which it became idle.
type idleConn struct {
	net.Conn
	since time.Time
}

const (
	// firstRequestTime is how long a new connection may take to send, before it counts as idle.
	firstRequestTime = 100 * time.Millisecond
	// AcceptPause is the longest that Track blocks the accept loop, so that a health probe is always accepted.
	AcceptPause = time.Second
)

// Track is an http.Server's ConnState hook. Over the limit, it closes the connection that has been idle the longest.
// In a burst, every connection may have an unread request. Track then blocks the server's accept loop.
func (l *IdleLimiter) Track(connection net.Conn, state http.ConnState) {
	l.mu.Lock()
	if place := l.places[connection]; place != nil {
		l.waiting.Remove(place)
		delete(l.places, connection)
	}
	if state == http.StateNew || state == http.StateIdle {
		l.places[connection] = l.waiting.PushBack(idleConn{connection, time.Now()})
	}
	over := l.waiting.Len() > l.Max
	l.mu.Unlock()
	if !over {
		return
	}
	for start := time.Now(); !l.trim(time.Since(start) >= AcceptPause) && state == http.StateNew; {
		time.Sleep(firstRequestTime / 20)
	}
}

// trim closes idle connections, and reports whether the limit now holds. Unless forced, it keeps those with a request on its way.
func (l *IdleLimiter) trim(force bool) bool {
	var closing []net.Conn
	l.mu.Lock()
	for next := l.waiting.Front(); next != nil && l.waiting.Len() > l.Max; {
		place, connection := next, next.Value.(idleConn)
		if next = next.Next(); force || time.Since(connection.since) >= firstRequestTime && !HasUnread(connection.Conn) {
			l.waiting.Remove(place)
			delete(l.places, connection.Conn)
			closing = append(closing, connection.Conn)
		}
	}
	holds := l.waiting.Len() <= l.Max
	l.mu.Unlock()
	for _, connection := range closing {
		_ = connection.Close()
	}
	return holds
}
