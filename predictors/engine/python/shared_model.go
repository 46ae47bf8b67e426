package python

import (
	"context"
	"errors"
	"fmt"
	"sync/atomic"
	"time"

	"golang.org/x/sync/singleflight"

	"github.com/salver-dev/salver/predictors/engine"
)

// A model that has crashed its worker gets no requests for minCooldown. The time doubles with each crash, up to maxCooldown.
const (
	minCooldown = 10 * time.Second
	maxCooldown = 5 * time.Minute
)

// sharedModel is a model in a shared worker.
type sharedModel struct {
	*model
	shared *Shared
	host   *host
	// request is the message that loads the model. It is sent again when the worker has been replaced.
	request   message
	reloading singleflight.Group
	cooldown  atomic.Pointer[cooldown]
}

// cooldown keeps requests from a model that has crashed its worker, so that the worker's other models can go on answering.
type cooldown struct {
	cause error
	lasts time.Duration
	until time.Time
}

func (m *sharedModel) Close() error {
	_, _, _ = m.reloading.Do("", func() (any, error) { return nil, nil }) // a reload under way would load the model again
	m.forget()
	m.host.bytes.Add(-m.metadata.Bytes)
	return nil
}

// forget unloads the model in the background, as the worker may be busy for a long time.
func (m *sharedModel) forget() {
	go func() {
		// With any other error the worker has gone, and the model with it.
		for err := engine.ErrBusy; errors.Is(err, engine.ErrBusy); {
			_, err = m.host.call(m.shared.ctx, message{Call: "forget", Model: m.request.Model})
		}
	}()
}

// Health implements engine.Monitored.
func (m *sharedModel) Health() error {
	if r := m.cooldown.Load(); r != nil && time.Now().Before(r.until) {
		return fmt.Errorf("the model gets no requests for another %s, as it has ended a worker that it shares: %s", time.Until(r.until).Round(time.Second), r.cause.Error())
	}
	return nil
}

func (m *sharedModel) call(ctx context.Context, request message) (message, error) {
	request.Model = m.request.Model
	for retried := false; ; {
		if err := m.Health(); err != nil {
			return message{}, err
		}
		// A worker that ends while it loads another model may have ended because of that one.
		var othersLoading atomic.Bool
		mayRetry := !retried
		request.allowed = func() error {
			othersLoading.Store(mayRetry && m.host.loads.Load() > 0)
			return m.Health() // another call of this model may have ended the worker while this one waited
		}
		request.broke = func(cause error) {
			if !othersLoading.Load() || errors.Is(cause, context.DeadlineExceeded) {
				m.startCooldown(cause)
			}
		}
		reply, err := m.host.call(ctx, request)
		if errors.As(err, &brokenError{}) && othersLoading.Load() && !errors.Is(err, context.DeadlineExceeded) {
			retried = true
			continue
		}
		if err != nil || !reply.Absent {
			return reply, err
		}
		select {
		case done := <-m.reloading.DoChan("", m.reload):
			if done.Err != nil {
				return message{}, done.Err
			}
		case <-ctx.Done():
			return message{}, ctx.Err()
		}
	}
}

func (m *sharedModel) reload() (any, error) {
	// A caller who leaves must not end the worker.
	ctx, cancel := context.WithTimeout(m.shared.ctx, m.shared.loadTimeout())
	defer cancel()
	m.host.loads.Add(1)
	defer m.host.loads.Add(-1)
	loadChannel, _, err := loadOnChannel(ctx, m.host.call, m.request)
	if err != nil {
		return nil, fmt.Errorf("its worker was replaced, and the new one cannot load it: %w", err)
	}
	loadChannel.closeChannel()
	return nil, nil
}

func (m *sharedModel) startCooldown(cause error) {
	lasts := minCooldown
	if last := m.cooldown.Load(); last != nil && time.Since(last.until) < maxCooldown {
		lasts = min(2*last.lasts, maxCooldown)
	}
	m.cooldown.Store(&cooldown{cause, lasts, time.Now().Add(lasts)})
}
