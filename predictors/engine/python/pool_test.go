package python

import (
	"errors"
	"log/slog"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/salver-dev/salver/predictors/engine"
)

func TestAPlaceThatCannotBeFilledTakesCallsOnlyWhileNoWorkerIsAlive(t *testing.T) {
	g := NewWithT(t)
	p := &pool{launch: &launcher{log: slog.New(slog.DiscardHandler)}, patience: 50 * time.Millisecond, jobs: make(chan job)}
	call := func() error {
		_, err := p.call(t.Context(), message{})
		return err
	}
	p.alive.Add(1)
	go p.refuseFor(t.Context(), time.Hour, errors.New("no memory"))
	g.Expect(call()).To(MatchError(engine.ErrBusy))
	p.alive.Add(-1)
	g.Eventually(call, "10s").Should(MatchError("no Python worker can be started: no memory"))
	p.alive.Add(1)
	g.Eventually(call, "10s").Should(MatchError(engine.ErrBusy))
}
