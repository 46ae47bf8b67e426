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
	p := &pool{launch: &launcher{log: slog.New(slog.DiscardHandler)}, maxQueueWait: 50 * time.Millisecond, jobs: make(chan job)}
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

func TestAPoolThatCannotStartAnyWorkerGivesUpWithTheCause(t *testing.T) {
	defer func(usual time.Duration) { recoveryTime = usual }(recoveryTime)
	recoveryTime = 10 * time.Millisecond
	for script, cause := range map[string]string{"exit 3": "exit status 3", "exec sleep 600": "did not load within"} {
		launch := &launcher{command: []string{"sh", "-c", script}, files: &files{}, log: slog.New(slog.DiscardHandler)}
		p := &pool{launch: launch, loadTimeout: time.Second, failed: make(chan error, 1)}
		p.lost.Store(new(time.Now()))
		g := NewWithT(t)
		g.Expect(p.replace(t.Context())).To(BeNil())
		g.Expect(<-p.failed).To(MatchError(ContainSubstring(cause)))
		g.Expect(p.health()).To(MatchError(ContainSubstring(cause)))
	}
}
