package remote

import (
	"context"
	"encoding/json"
	"net/http"
	"slices"
	"time"
)

// maxDoubt is the longest that a server is assumed not to support V2 before it is asked again.
const maxDoubt = 30 * time.Second

// dialect is the protocol that a server is called with: V1, V2, or V2 with binary tensors.
type dialect struct {
	v2, binary bool
	// If the server did not describe itself, since is when it first failed to, and until is when to ask again.
	since, until time.Time
}

// dialect finds out which protocol the server speaks. Only a successful answer is cached with no expiry, because an error
// may come either from a server without V2 or from a temporary fault in the network or a proxy.
func (s *Server) dialect(ctx context.Context) (dialect, error) {
	if s.Protocol == "v1" {
		return dialect{}, nil
	}
	known := s.known.Load()
	if known == nil {
		got, err := s.send(ctx, s.base+"/v2", nil, 0)
		if err != nil && got.status != http.StatusNotFound {
			return dialect{}, err
		}
		return s.learn(got, time.Now()), nil
	}
	if known.until.IsZero() || time.Now().Before(known.until) || !s.asking.TryLock() {
		return *known, nil
	}
	defer s.asking.Unlock()
	ctx, cancel := context.WithTimeout(ctx, time.Second)
	defer cancel()
	got, _ := s.once(ctx, s.base+"/v2", nil, 0) // the prediction reports any fault that lasts
	return s.learn(got, known.since), nil
}

func (s *Server) learn(got answer, since time.Time) dialect {
	var server struct{ Extensions []string }
	_ = json.Unmarshal(got.body, &server)
	found := dialect{v2: true, binary: slices.Contains(server.Extensions, "binary_tensor_data")}
	if got.status != http.StatusOK {
		found = dialect{v2: s.Protocol != "", since: since, until: time.Now().Add(min(time.Since(since), maxDoubt))}
	}
	s.known.Store(&found)
	return found
}
