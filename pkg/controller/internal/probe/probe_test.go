package probe

import (
	"errors"
	"net/http"
	"strconv"
	"testing"
	"testing/synctest"
	"time"

	. "github.com/onsi/gomega"

	"github.com/salver-dev/salver/pkg/contract"
)

// route gives each call's answer: a revision's name, a status code, "refused" or "hangs".
type route func(call int, elapsed time.Duration) string

type routeTransport struct {
	route route
	start time.Time
	calls int
}

func (r *routeTransport) RoundTrip(request *http.Request) (*http.Response, error) {
	r.calls++
	answer := r.route(r.calls, time.Since(r.start))
	switch code, err := strconv.Atoi(answer); {
	case answer == "refused":
		return nil, errors.New(answer)
	case answer == "hangs":
		<-request.Context().Done()
		return nil, request.Context().Err()
	case err == nil:
		return &http.Response{StatusCode: code, Body: http.NoBody}, nil
	}
	return &http.Response{StatusCode: http.StatusOK, Header: http.Header{contract.RevisionHeader: {answer}}, Body: http.NoBody}, nil
}

func until(moment time.Duration, before, after route) route {
	return func(call int, elapsed time.Duration) string {
		if elapsed < moment {
			return before(call, elapsed)
		}
		return after(call, elapsed)
	}
}

func always(answer string) route { return func(int, time.Duration) string { return answer } }

// The clock is synctest's, so the times are exact.
func TestAwait(t *testing.T) {
	const loaded = 520 * time.Millisecond
	mostlyNew := func(call int, _ time.Duration) string {
		return map[bool]string{true: "old", false: "new"}[call%10 == 0]
	}
	one := Address{Want: []string{"new"}}
	for name, c := range map[string]struct {
		address Address
		route   route
		want    time.Duration
	}{
		"at once":                      {one, always("new"), 0},
		"no pods":                      {Address{Want: one.Want, Asleep: true}, func(int, time.Duration) string { panic("it was woken") }, asleepWait},
		"no route yet":                 {one, until(loaded, always("404"), always("new")), loaded},
		"no endpoint yet":              {one, until(loaded, always("refused"), always("new")), loaded},
		"an address that drops it":     {one, until(loaded, always("hangs"), always("new")), loaded},
		"the old model":                {one, until(loaded, always("old"), always("new")), loaded},
		"a promotion from 90%":         {Address{Want: one.Want, Split: true}, until(loaded, mostlyNew, always("new")), loaded},
		"a canary":                     {Address{Want: []string{"old", "new"}}, until(loaded, always("old"), mostlyNew), loaded},
		"a share too small to be seen": {Address{Want: []string{"old", "new"}}, always("old"), unnamedWait},
		"a server with no name":        {one, always("200"), unnamedWait},
		"its ingress's error":          {one, until(2*time.Second, always("502"), always("200")), 2 * time.Second},
		"a NetworkPolicy":              {one, always("hangs"), unreachableTimeout},
		"a slow ingress":               {one, until(20*time.Second, always("404"), always("new")), 20 * time.Second},
		"a route that never loads":     {one, always("404"), wrongAnswerTimeout},
		"a server that lacks the path": {Address{AnyPath: true}, always("404"), unnamedWait},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				g, transport := NewWithT(t), &routeTransport{route: c.route, start: time.Now()}
				c.address.URL = "http://m.test/"
				g.Expect(Prober{transport}.Await(t.Context(), []Address{c.address}) != nil).To(Equal(c.want == unreachableTimeout || c.want == wrongAnswerTimeout))
				g.Expect(time.Since(transport.start)).To(And(BeNumerically(">=", c.want), BeNumerically("<=", c.want+attemptTimeout)))
			})
		})
	}
}
