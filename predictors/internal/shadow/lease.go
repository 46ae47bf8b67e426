package shadow

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/google/uuid"
	"golang.org/x/time/rate"

	"github.com/salver-dev/salver/internal/evidence"
)

const maxLeaseBytes = 4 << 10

// ServeHTTP accepts a lease, which is the manager's time-limited permission to copy requests, and answers with the counts so far.
func (c *Copier) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	var lease evidence.Lease
	err := json.NewDecoder(http.MaxBytesReader(w, r.Body, maxLeaseBytes)).Decode(&lease)
	if err == nil {
		err = c.check(lease)
	}
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	current := c.renew(lease)
	report := evidence.Report{Terms: current.terms, Counter: current.id}
	current.mu.Lock()
	report.Counts.Add(&current.counts)
	current.mu.Unlock()
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(report) // if the manager has disconnected, it will ask again
}

// check lets copies go only to the candidate of the pod's own service, whoever asks.
func (c *Copier) check(lease evidence.Lease) error {
	switch {
	case c.Service == "" || c.Namespace == "":
		return errors.New("the server does not know its service: it needs the variables K_SERVICE and SALVER_NAMESPACE")
	case lease.Label == "" || evidence.CandidateLabel(lease.Label, c.Service) != lease.Label:
		return fmt.Errorf("%.64q is not the tag latest of %s", lease.Label, c.Service)
	case !strings.HasPrefix(lease.Revision, c.Service+"-"):
		return fmt.Errorf("%.64q is not a revision of %s", lease.Revision, c.Service)
	}
	return nil
}

func (c *Copier) renew(lease evidence.Lease) *counter {
	c.renewing.Lock()
	defer c.renewing.Unlock()
	perSecond := rate.Limit(min(max(lease.PerSecond, 0), evidence.MaxPerSecond))
	current := c.current.Load()
	if current == nil || current.terms != lease.Terms {
		if current != nil {
			current.end()
		}
		current = &counter{terms: lease.Terms, id: uuid.NewString(), allowance: rate.NewLimiter(perSecond, queueLength)}
		current.lifetime, current.end = context.WithCancel(context.Background())
		c.current.Store(current)
	}
	if perSecond == 0 {
		current.until.Store(nil)
		return current
	}
	current.allowance.SetLimit(perSecond)
	current.until.Store(new(time.Now().Add(evidence.LeaseTime)))
	return current
}
