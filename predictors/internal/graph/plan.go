package graph

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"

	"github.com/salver-dev/salver/internal/graphspec"
	"github.com/salver-dev/salver/predictors/engine"
	"github.com/salver-dev/salver/predictors/internal/excerpt"
)

// plan is the graph's steps, for the models and services as they were described.
type plan struct {
	entry  *step
	inputs inputs
}

type planner struct {
	*Graph
	*plan
	described map[string]engine.Metadata
}

func (g *Graph) newPlan(described map[string]engine.Metadata) (*plan, error) {
	p := planner{g, &plan{inputs: inputs{places: map[string]int{}}}, described}
	var err error
	if p.entry, err = p.step(g.spec.Nodes[0].Name, nil); err != nil {
		return nil, err
	}
	if p.entry.gives == nil {
		return nil, &Unreachable{"no node can answer, as none of the services that they need has been reached"}
	}
	p.inputs.required = p.entry.needs
	return p.plan, p.checkSupplied()
}

// step plans a node that can read the answers of the given earlier nodes.
func (p planner) step(name string, earlier scope) (s *step, err error) {
	n := p.spec.Nodes[p.spec.Index(name)]
	switch {
	case n.Model != nil:
		s, err = p.leaf(name, p.models[name], n.Model.Call, earlier)
	case n.Service != nil:
		s, err = p.service(name, n.Service.Call, earlier)
	case n.Switch != nil:
		s, err = p.switchStep(name, n.Switch, earlier)
	case n.Split != nil:
		s, err = p.split(name, n.Split, earlier)
	case n.Ensemble != nil:
		s, err = p.ensemble(n.Ensemble, earlier)
	default:
		s, err = p.sequence(n.Sequence, earlier)
	}
	if err != nil {
		return nil, inNode(name, err)
	}
	s.name, s.series = name, p.nodes[name]
	if n.Fallback != "" {
		if s, err = p.withFallback(s, n.Fallback, earlier); err != nil {
			return nil, inNode(name, err)
		}
	}
	s.usual = s.gives.usual()
	return s, nil
}

func (p planner) steps(names []string, earlier scope) (steps []*step, err error) {
	for _, name := range names {
		s, err := p.step(name, earlier)
		if err != nil {
			return nil, err
		}
		steps = append(steps, s)
	}
	return steps, nil
}

// checkSupplied refuses a column that is named after a node but would be read from the request, because no earlier node gives it.
func (p planner) checkSupplied() error {
	for _, n := range p.spec.Nodes {
		at, requested := p.inputs.places[p.spelling.key(n.Name)]
		inSequence := slices.ContainsFunc(p.spec.Nodes, func(other graphspec.Node) bool { return slices.Contains(other.Sequence, n.Name) })
		if !requested || (n.Switch != nil || n.Split != nil) && !inSequence {
			continue
		}
		reader := p.inputs.columns[at]
		if len(reader.offered) == 0 {
			return inNode(reader.node, fmt.Errorf("it takes the column %q, which nobody supplies: put the node %s before it in a sequence, or rename that node if the column is the request's", n.Name, n.Name))
		}
		return inNode(reader.node, fmt.Errorf("it takes the column %q, which nobody supplies; the nodes before it give %s", n.Name, excerpt.List(reader.offered)))
	}
	return nil
}

// Unreachable is the error of a graph that cannot start until a service answers.
type Unreachable struct{ message string }

func (u *Unreachable) Error() string { return u.message }

// nodeError is an error whose message names its node already.
type nodeError struct{ error }

func (e nodeError) Unwrap() error { return e.error }

// inNode adds a node's name to an error, unless the error already names an inner node. An InputError or StatusError is
// rebuilt with the name inside, because the client sees only that error's own message.
func inNode(name string, err error) error {
	if errors.As(err, new(nodeError)) {
		return err
	}
	prefix := fmt.Sprintf("node %q: ", name)
	if refused, ok := errors.AsType[*engine.InputError](err); ok {
		return nodeError{&engine.InputError{Message: prefix + refused.Message}}
	}
	if passed, ok := errors.AsType[*engine.StatusError](err); ok {
		return nodeError{&engine.StatusError{Status: passed.Status, Message: prefix + passed.Message}}
	}
	if errors.Is(err, context.DeadlineExceeded) {
		return nodeError{&engine.StatusError{Status: http.StatusGatewayTimeout, Message: prefix + "the request's time ran out; send fewer rows or raise the timeout"}}
	}
	return nodeError{fmt.Errorf("%s%w", prefix, err)}
}

// spelling gives the key of a column. LightGBM stores each space in a name as an underscore, so in a graph that has
// such a model, both spellings are one column.
type spelling struct{ underscored bool }

func (s spelling) key(name string) string {
	return engine.Columns{Underscored: s.underscored}.Own(name)
}
