package graph

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"time"

	"github.com/cenkalti/backoff/v5"
	"golang.org/x/sync/errgroup"

	"github.com/salver-dev/salver/predictors/engine"
	"github.com/salver-dev/salver/predictors/internal/memory"
)

// These bound the wait for a service's metadata. longWait lets a service scale up from zero. briefWait is for a service
// that the graph can start without.
var longWait, briefWait = time.Minute, 5 * time.Second

// connect fetches the metadata of all services concurrently. It returns a warning for each service that did not answer in
// time but that the graph can start without.
func (g *Graph) connect(ctx context.Context, budget *memory.Budget) ([]string, error) {
	group, ctx := errgroup.WithContext(ctx)
	warnings := make([]string, len(g.spec.Nodes))
	for i, n := range g.spec.Nodes {
		if n.Service == nil {
			continue
		}
		s, vital := newService(g.spec, n, budget), g.spec.Vital(n.Name)
		g.services[n.Name] = s
		group.Go(func() (err error) {
			wait := briefWait
			if vital || len(g.models) == 0 && g.spec.LastResort(n.Name) {
				wait = longWait
			}
			s.described, err = s.await(ctx, wait)
			switch late := errors.As(err, new(*Unreachable)); {
			case late && vital:
				return inNode(n.Name, fmt.Errorf("%w; it must be ready first, so two services cannot call each other", err))
			case late:
				warnings[i] = fmt.Sprintf("node %q: at the start, %v", n.Name, err)
			case err != nil:
				return inNode(n.Name, err)
			}
			return nil
		})
	}
	err := group.Wait()
	return slices.DeleteFunc(warnings, func(warning string) bool { return warning == "" }), err
}

// await retries until the service returns its metadata. The error is an *Unreachable if a later attempt may succeed.
func (s *service) await(ctx context.Context, most time.Duration) (*engine.Metadata, error) {
	own, cancel := context.WithTimeout(ctx, most)
	defer cancel()
	last := fmt.Sprintf("the service %s has not answered in %s", s.Name, most)
	described, err := backoff.Retry(own, func() (*engine.Metadata, error) {
		described, err := s.describe(own)
		if passed, ok := errors.AsType[*engine.StatusError](err); ok && passed.Status >= http.StatusInternalServerError {
			last = passed.Message
			return nil, err
		}
		return described, backoff.Permanent(err)
	}, backoff.WithBackOff(backoff.NewConstantBackOff(250*time.Millisecond)))
	if err != nil && ctx.Err() == nil && own.Err() != nil {
		return nil, &Unreachable{last}
	}
	return described, err
}

func (s *service) describe(ctx context.Context) (*engine.Metadata, error) {
	caller, err := s.newCaller(ctx)
	if err != nil {
		return nil, err
	}
	described, err := s.server.Describe(context.WithValue(ctx, engine.CallerKey{}, caller))
	switch passed, _ := errors.AsType[*engine.StatusError](err); {
	case passed != nil && (passed.Status == http.StatusUnauthorized || passed.Status == http.StatusForbidden):
		return nil, fmt.Errorf("the service %s %s", s.Name, s.keyAdvice())
	case passed != nil && passed.Status == http.StatusNotFound:
		return nil, &engine.StatusError{Status: passed.Status, Message: passed.Message + "; if its model has another name, set that in the node's service.model"}
	case err != nil:
		return nil, err
	case slices.Contains(described.Calls, s.graph):
		return nil, fmt.Errorf("the services would call each other in a loop: %s calls %s, whose graph leads back to it", s.graph, s.Name)
	}
	return &described, nil
}

// keepLooking polls a service that was unreachable at the start, until its metadata is in the plan or the graph is closed.
func (g *Graph) keepLooking(s *service) {
	for reached := false; !reached; {
		select {
		case <-g.life.Done():
			return
		case <-time.After(5 * time.Second):
			g.lookAgain(s)
		}
		g.replanning.Lock()
		reached = s.described != nil
		g.replanning.Unlock()
	}
}

// lookAgain fetches a service's metadata in the background, and rebuilds the plan with it.
func (g *Graph) lookAgain(s *service) {
	if !s.looks.Allow() || !s.looking.CompareAndSwap(false, true) {
		return
	}
	g.background.Go(func() {
		defer s.looking.Store(false)
		ctx, cancel := context.WithTimeout(g.life, longWait)
		defer cancel()
		described, err := s.describe(ctx)
		if errors.As(err, new(*engine.StatusError)) || ctx.Err() != nil {
			return // predictions that call the service report this error
		}
		if err == nil {
			err = g.replan(s, described)
		}
		if err == nil {
			s.unfit.Store(nil)
		} else if s.unfit.Swap(&err) == nil {
			g.log.Error("a service does not suit the graph", "node", s.node, "error", err)
		}
	})
}

// replan builds a plan with a service's latest metadata. It keeps the old plan if the new one contradicts the graph's own
// metadata, which clients rely on.
func (g *Graph) replan(s *service, latest *engine.Metadata) error {
	g.replanning.Lock()
	defer g.replanning.Unlock()
	described := g.described()
	described[s.node] = *latest
	next, err := g.newPlan(described)
	if err == nil {
		_, err = next.inputs.metadata(g.spelling)
	}
	if err != nil {
		return err
	}
	for key, at := range next.inputs.places {
		if _, taken := g.places[key]; !taken && g.metadata.Columns.Count > 0 {
			return fmt.Errorf("%q takes the column %q, which the graph does not; restart the graph's pods", next.inputs.columns[at].node, key)
		}
	}
	told := g.plan.Load().entry
	if err := next.keep(told.gives); err != nil {
		return fmt.Errorf("%w; restart the graph's pods", err)
	}
	s.described = latest
	g.plan.Store(next)
	return nil
}

// keep makes the plan give the outputs of an earlier one, if it can.
func (p *plan) keep(told form) error {
	entry := p.entry
	for _, o := range told {
		own := entry.gives.find(o.name)
		if own == nil {
			return fmt.Errorf("the graph would lose its output %s", o.name)
		}
		joined, advice := o.join(*own)
		if advice != "" && o.String() != own.String() || o.meaning == probabilities && len(joined.classes.names) != len(o.classes.names) {
			return fmt.Errorf("the graph's %s would change from %s to %s", o.name, o, own)
		}
	}
	kept := *entry
	kept.gives, kept.usual, kept.series = told, told.usual(), nil
	kept.run = func(ctx context.Context, f *frame, wanted []string) (answer, error) {
		got, err := entry.call(ctx, f, wanted)
		if err != nil {
			return got, err
		}
		return told.fitAll(got, entry)
	}
	p.entry = &kept
	return nil
}
