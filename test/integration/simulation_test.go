package integration

import (
	"context"
	"fmt"
	"strings"
	"sync"
	"time"

	. "github.com/onsi/ginkgo/v2"
	"k8s.io/apimachinery/pkg/util/wait"
	servingv1 "knative.dev/serving/pkg/apis/serving/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/salver-dev/salver/pkg/deployer"
	"github.com/salver-dev/salver/test/harness"
	"github.com/salver-dev/salver/test/standin"
)

// simulation runs the stand-in on one namespace.
type simulation struct {
	ns harness.Namespace

	mu       sync.Mutex
	outcomes map[string]standin.Outcome
	// splits are those that the routes were programmed with, since they were last taken.
	splits []string
}

func simulate(ns harness.Namespace) *simulation {
	s := &simulation{ns: ns, outcomes: map[string]standin.Outcome{}}
	ctx, cancel := context.WithCancel(context.Background())
	var running sync.WaitGroup
	running.Go(func() { wait.UntilWithContext(ctx, s.step, 15*time.Millisecond) })
	DeferCleanup(running.Wait)
	DeferCleanup(cancel)
	return s
}

func (s *simulation) set(name string, outcome standin.Outcome) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.outcomes[uri(name)] = outcome
}

func (s *simulation) outcome(uri string) standin.Outcome {
	s.mu.Lock()
	defer s.mu.Unlock()
	switch outcome, ok := s.outcomes[uri]; {
	case ok:
		return outcome
	case strings.Contains(uri, "broken"):
		return standin.Failed
	case strings.Contains(uri, "slow"):
		return standin.Loading
	}
	return standin.Ready
}

// step starts over the next time, if it fails.
func (s *simulation) step(ctx context.Context) {
	objects, _ := standin.List(ctx, s.ns)
	_ = standin.Advance(ctx, s.ns.Client, objects, s.outcome, func(object client.Object, all []client.Object) {
		if split, current := splitOf(object, all); current {
			s.mu.Lock()
			defer s.mu.Unlock()
			s.splits = append(s.splits, split)
		}
	})
}

// splitOf describes a route's traffic as "a=90 b=10", and says whether it is what the route asks for.
func splitOf(object client.Object, all []client.Object) (split string, current bool) {
	var traffic []servingv1.TrafficTarget
	switch object := object.(type) {
	case *servingv1.Route:
		traffic, current = object.Status.Traffic, object.IsReady() && object.Name == harness.Service
	case *servingv1.Service:
		// Until there is a baseline to name, the component's own route follows its only template.
		traffic = object.Status.Traffic
		current = object.Status.GetCondition(servingv1.ServiceConditionRoutesReady).IsTrue() && object.Spec.Traffic[0].RevisionName != ""
	}
	var shares []string
	for _, target := range traffic {
		name := "gone"
		if r := deployer.Find[*servingv1.Revision](deployer.Observed{Objects: all}, target.RevisionName); r != nil {
			name = strings.TrimPrefix(standin.URI(r.Spec.PodSpec), uri(""))
		}
		if *target.Percent > 0 {
			shares = append(shares, fmt.Sprintf("%s=%d", name, *target.Percent))
		}
	}
	return strings.Join(shares, " "), current
}

// split returns where requests to the service's address go now.
func (s *simulation) split() string {
	all, _ := standin.List(context.Background(), s.ns)
	if route := deployer.Find[*servingv1.Route](deployer.Observed{Objects: all}, harness.Service); route != nil {
		split, _ := splitOf(route, all)
		return split
	}
	return ""
}

func (s *simulation) takeSplits() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	splits := s.splits
	s.splits = nil
	return splits
}
