//go:build unix

package server

import (
	"context"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	. "github.com/onsi/gomega"

	"github.com/salver-dev/salver/predictors/internal/connections"
)

// unreadConnection returns the server's end of a connection on which one byte waits.
func unreadConnection(t *testing.T) net.Conn {
	g := NewWithT(t)
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	g.Expect(err).NotTo(HaveOccurred())
	defer func() { _ = listener.Close() }()
	client := running{t: t, url: listener.Addr().String()}.connect()
	connection, err := listener.Accept()
	g.Expect(err).NotTo(HaveOccurred())
	t.Cleanup(func() { _ = connection.Close() })
	g.Expect(connections.HasUnread(connection)).To(BeFalse())
	g.Expect(io.WriteString(client, "x")).To(Equal(1))
	g.Eventually(connections.HasUnread, "10s").WithArguments(connection).Should(BeTrue())
	return connection
}

func TestWorkWaitsForUnreadRequestsOnlyUnderOverload(t *testing.T) {
	connection := unreadConnection(t)
	synctest.Test(t, func(t *testing.T) {
		g, s := NewWithT(t), New(Options{Name: "m", Timeout: time.Minute})
		const work = 80 * time.Millisecond
		s.SetModel(echo(func(context.Context) error { time.Sleep(work); return nil }), "")
		request := func() *http.Request {
			r := httptest.NewRequestWithContext(s.connectionContext(t.Context(), connection), "POST", predictPath, strings.NewReader(oneRow))
			r.ProtoMajor = 2
			return r
		}
		wait := func() time.Duration {
			start, w := time.Now(), httptest.NewRecorder()
			s.dispatch(w, request())
			g.Expect(w.Code).To(Equal(http.StatusOK))
			return time.Since(start) - work
		}
		g.Expect([]time.Duration{wait(), wait()}).To(HaveEach(BeZero()), "nothing was refused")

		s.backlog.noteRejection(request())
		g.Expect(wait()).To(BeNumerically(">", 0))
		time.Sleep(overloadLasts)
		g.Expect(wait()).To(BeZero(), "the overload is over")

		s.backlog.noteRejection(request())
		g.Expect(wait()).To(BeNumerically(">", 0))
		g.Expect(connection.Read(make([]byte, 2))).To(Equal(1))
		g.Expect(wait()).To(BeZero(), "all has been read")

		g.Expect(connection.Close()).To(Succeed())
		g.Expect(wait()).To(BeZero(), "the connection is closed")
	})
}

func TestOnlyA429InHTTP2HasItsConnectionWatched(t *testing.T) {
	eachProtocol(t, Options{Timeout: time.Minute, Limits: Limits{Requests: 1}}, func(t *testing.T, r running) {
		g := NewWithT(t)
		r.SetModel(echo(atOnce), "")
		r.expect("POST", predictPath, strings.NewReader("{}"), 400, "")
		g.Expect(r.backlog.last.Load()).To(BeNil())

		g.Eventually(r.metricsText, "10s").Should(MatchRegexp(`salver_requests_in_flight\S+ 0\n`))
		r.startUpload(padded(100), 1)
		g.Eventually(r.metricsText, "10s").Should(MatchRegexp(`salver_requests_in_flight\S+ 1\n`))
		r.expect("POST", predictPath, strings.NewReader(oneRow), 429, "--max-requests")
		g.Expect(r.backlog.last.Load() != nil).To(Equal(strings.HasSuffix(t.Name(), "h2c")))
	})
}

func TestAConnectionWithAnUnreadRequestIsNotClosedAsIdle(t *testing.T) {
	g := NewWithT(t)
	waiting, silent, newest := unreadConnection(t), unreadConnection(t), unreadConnection(t)
	g.Expect(silent.Read(make([]byte, 2))).To(Equal(1))
	isClosed := func(connection net.Conn) bool { return connection.SetDeadline(time.Time{}) != nil }
	synctest.Test(t, func(t *testing.T) {
		g, idle := NewWithT(t), connections.NewIdleLimiter(2)
		for _, connection := range []net.Conn{waiting, silent, newest} {
			idle.Track(connection, http.StateNew)
		}
		g.Expect([]bool{isClosed(waiting), isClosed(silent), isClosed(newest)}).To(Equal([]bool{false, true, false}))

		idle.Max = 1
		start := time.Now()
		idle.Track(newest, http.StateNew)
		g.Expect(time.Since(start)).To(Equal(connections.AcceptPause), "the server accepts no more meanwhile")
		g.Expect(isClosed(waiting)).To(BeTrue(), "the bound holds in the end")
	})
}
