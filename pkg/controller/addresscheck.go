package controller

import (
	"cmp"
	"context"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/salver-dev/salver/apis/serving/v1beta1"
	"github.com/salver-dev/salver/pkg/controller/internal/probe"
	"github.com/salver-dev/salver/pkg/deployer"
)

// addressCheck is a check, beside the reconcile loop, that a service's addresses lead where its routes say.
type addressCheck struct {
	// routing is the routing that is checked.
	routing string
	done    atomic.Bool
}

// splitKey in reconciler.addressChecks says that a component recently had a canary.
type splitKey struct {
	service   types.UID
	component string
}

// rememberSplits records which components have a canary now. The status drops a finished canary some passes before the
// address check starts, and that check must know of it.
func (p *pass) rememberSplits() {
	for name, component := range p.isvc.Status.Components {
		if slices.ContainsFunc(component.Traffic, func(t v1beta1.TrafficTarget) bool { return t.Tag != "" }) {
			p.addressChecks.Set(splitKey{p.isvc.UID, name}, true, time.Minute)
		}
	}
}

// addressesReady reports whether requests to the service reach the pods that the report names. It starts the check in the
// background, and the end of the check triggers another pass.
func (p *pass) addressesReady(ctx context.Context, report deployer.Report) bool {
	if p.prober == nil || p.wasReadyWith(report) {
		p.addressChecks.Delete(p.isvc.UID)
		return true
	}
	addresses := p.addressesToProbe(report)
	routing := fmt.Sprint(p.isvc.Generation, p.target.Mode)
	for _, address := range addresses {
		routing += fmt.Sprint(address.URL, address.Want)
	}
	if known, ok := p.addressChecks.Get(p.isvc.UID); ok && known.(*addressCheck).routing == routing {
		return known.(*addressCheck).done.Load()
	}
	check := &addressCheck{routing: routing}
	p.addressChecks.Set(p.isvc.UID, check, 2*time.Minute)
	go func(r *reconciler, isvc *v1beta1.InferenceService) {
		if err := r.prober.Await(ctx, addresses); err != nil && ctx.Err() == nil {
			log.FromContext(ctx).Info("the service's address did not answer the manager in time, so Ready goes by its routes alone", "cause", err.Error())
		}
		check.done.Store(true)
		r.enqueue(ctx, isvc)
	}(p.reconciler, p.isvc)
	return false
}

// wasReadyWith reports whether the stored status is Ready with the same routing, as after a change of scale.
func (p *pass) wasReadyWith(report deployer.Report) bool {
	was := &p.isvc.Status
	for _, w := range p.workloads {
		if !reflect.DeepEqual(was.Components[w.Component].Traffic, report.Components[w.Component].Traffic) {
			return false
		}
	}
	return was.IsTrue(v1beta1.ConditionReady) && was.Mode == p.target.Mode
}

func (p *pass) addressesToProbe(report deployer.Report) (addresses []probe.Address) {
	front := p.frontOf(p.target)
	for _, w := range p.workloads {
		c := report.Components[w.Component]
		address := probe.Address{Asleep: c.Replicas == 0}
		for _, target := range c.Traffic {
			if target.Percent > 0 {
				address.Want = append(address.Want, cmp.Or(target.RevisionName, target.Template))
			}
		}
		_, wasSplit := p.addressChecks.Get(splitKey{p.isvc.UID, w.Component})
		address.Split = wasSplit && len(address.Want) == 1
		path, get := "/", w.Candidate.Spec.Containers[0].ReadinessProbe.HTTPGet
		// A probe on another port says nothing of the paths on the one that is routed.
		if address.AnyPath = get == nil || get.Port.IntVal != w.Candidate.Spec.Containers[0].Ports[0].ContainerPort; !address.AnyPath {
			path += strings.TrimPrefix(get.Path, "/")
		}
		hosts := []string{w.Name}
		if w.Component == front {
			hosts = append(hosts, w.Service)
		}
		for _, host := range hosts {
			address.URL = deployer.ClusterURL(w.Namespace, host) + path
			addresses = append(addresses, address)
		}
	}
	return addresses
}
