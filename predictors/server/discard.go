package server

import (
	"io"
	"net/http"
	"time"
)

// Many clients send their whole body before they read anything. If the server closes first, they see a broken
// pipe and never the refusal. So the rest of a body is read and dropped, within these bounds.
const (
	maxDiscard = 2 << 30
	// net/http does that itself up to this size.
	smallBody = 256 << 10
	// A proxy stops sending once it has an answer, and then closes on its own client. So in HTTP/2, which proxies
	// speak to us, the answer waits this long for a body that keeps coming.
	discardFirst, discardPause = 5 * time.Second, 250 * time.Millisecond
)

func mayBeLarge(r *http.Request) bool { return r.ContentLength < 0 || r.ContentLength > smallBody }

// discard drops the rest of a body for as long as each MiB comes within a pause, and at most for a time in all.
func discard(w http.ResponseWriter, r *http.Request, pause, total time.Duration) {
	connection, end := http.NewResponseController(w), time.Now().Add(total)
	for left := int64(maxDiscard); left > 0 && time.Now().Before(end); left -= stride {
		_ = connection.SetReadDeadline(time.Now().Add(pause))
		if _, err := io.CopyN(io.Discard, r.Body, stride); err != nil {
			return
		}
	}
}

// refuseUnread calls write, which answers a request whose body may not have been read.
func (s *Server) refuseUnread(w http.ResponseWriter, r *http.Request, write func()) {
	switch {
	case !mayBeLarge(r):
		write()
	case r.ProtoMajor > 1:
		discard(w, r, discardPause, discardFirst)
		write()
	default:
		w.Header().Set("Connection", "close")
		write()
		if http.NewResponseController(w).Flush() == nil {
			discard(w, r, s.limits.ClientTimeout, s.limits.ClientTimeout)
		}
	}
}
