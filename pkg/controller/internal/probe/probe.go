// Package probe finds out when a service's addresses lead to the pods that they should. Nodes and some
// ingresses load a route a moment after Kubernetes or Knative has reported it, and nothing reports that.
package probe

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"sync"
	"time"

	"github.com/salver-dev/salver/pkg/contract"
)

const (
	// unreachableTimeout ends the wait for an address that the manager may not be able to reach, as under a NetworkPolicy.
	unreachableTimeout = 10 * time.Second
	// wrongAnswerTimeout ends the wait for an address that is reachable but keeps answering from the wrong pods.
	wrongAnswerTimeout = 30 * time.Second
	// attemptTimeout ends a connection that leads nowhere, long before TCP would try again.
	attemptTimeout = 500 * time.Millisecond
	retryInterval  = 20 * time.Millisecond
	// unnamedWait is how long a route gets to load when the server does not say which template it runs.
	unnamedWait = time.Second
	// asleepWait is how long a route gets to load when it has no pods, which a call would wake.
	asleepWait = 2 * time.Second
	// maxAnswers is how many right answers in a row show that a canary's split has ended.
	maxAnswers = 64
)

// Address is a URL, and who should answer there.
type Address struct {
	URL string
	// Want has the values of contract.RevisionHeader that should come back, each at least once.
	Want []string
	// Split is true if the address was last shared, so that a right answer could come by chance.
	Split bool
	// AnyPath is true if the server may not know the URL's path, so that a 404 could be its own.
	AnyPath bool
	// Asleep is true if the address has no pods. It is then waited for, and not called.
	Asleep bool
}

// Prober calls addresses. Its zero value is ready for use.
type Prober struct {
	// Transport, if it is not nil, replaces the network.
	Transport http.RoundTripper
}

// network opens a connection for each call, as a new client would, and ignores any proxy of the manager's.
var network = &http.Transport{DisableKeepAlives: true}

// Await returns once all addresses answer as they should. If it gives up, its error says what they last did.
func (p Prober) Await(ctx context.Context, addresses []Address) error {
	var all sync.WaitGroup
	errs := make([]error, len(addresses))
	for i, address := range addresses {
		all.Go(func() { errs[i] = p.await(ctx, address) })
	}
	all.Wait()
	return errors.Join(errs...)
}

func (p Prober) await(ctx context.Context, address Address) error {
	if address.Asleep {
		time.Sleep(asleepWait)
		return nil
	}
	needed := 2 // one connection may be lucky while rules change
	if address.Split {
		needed = maxAnswers
	}
	var last error
	start, limit, streak, unseen := time.Now(), unreachableTimeout, 0, slices.Clone(address.Want)
	for ctx.Err() == nil && time.Since(start) < limit {
		name, code, err := p.call(ctx, address.URL)
		if err == nil {
			limit, last = wrongAnswerTimeout, fmt.Errorf("the last answer had the status %d, and came from %.64q", code, name)
		} else {
			last = err
		}
		switch waited := time.Since(start); {
		case err != nil:
			streak = 0
		case slices.Contains(address.Want, name):
			streak, unseen = streak+1, slices.DeleteFunc(unseen, func(want string) bool { return want == name })
			if streak < needed {
				continue
			}
			// A canary's small share may not come up soon. By then its route has had time to load.
			if len(unseen) == 0 || waited >= unnamedWait {
				return nil
			}
		// An ingress with no route says 404, and one whose route leads nowhere 502 or 503.
		case name == "" && code < http.StatusInternalServerError && (code != http.StatusNotFound || address.AnyPath) && waited >= unnamedWait:
			return nil
		default:
			streak = 0
		}
		time.Sleep(retryInterval)
	}
	return fmt.Errorf("%s: %w", address.URL, cmp.Or(last, ctx.Err()))
}

// call follows no redirect, and reads nothing of the answer but its status and one header.
func (p Prober) call(ctx context.Context, url string) (name string, code int, err error) {
	ctx, cancel := context.WithTimeout(ctx, attemptTimeout)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	if err != nil {
		return "", 0, err
	}
	request.Header.Set("User-Agent", "salver-manager")
	response, err := cmp.Or[http.RoundTripper](p.Transport, network).RoundTrip(request)
	if err != nil {
		return "", 0, err
	}
	_ = response.Body.Close()
	return response.Header.Get(contract.RevisionHeader), response.StatusCode, nil
}
