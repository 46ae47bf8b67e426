package controller

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/salver-dev/salver/apis/serving/v1beta1"
	"github.com/salver-dev/salver/pkg/controller/apply"
	"github.com/salver-dev/salver/pkg/deployer"
	"github.com/salver-dev/salver/pkg/workload"
)

// A switch of mode has three steps, each told from what exists, so that a restart can come anywhere:
//
//  1. The new mode stands by and starts its pods. The old one is left as it is, and serves.
//  2. The new mode's address is created, and then the old one goes. In that order the name is never left
//     with nobody to answer for it, should the manager die or the cluster refuse the new address.
//  3. The new mode has served for a moment, and the rest of the old one goes.

// oldModes returns the modes, other than the target, that the service has objects in.
func (p *pass) oldModes() []*mode {
	return slices.DeleteFunc(slices.Clone(p.available), func(m *mode) bool { return m == p.target || len(p.owned(m)) == 0 })
}

func (p *pass) addresses(m *mode) []client.Object {
	return slices.DeleteFunc(p.owned(m), func(object client.Object) bool {
		return !sameKind(object, m.Address) || object.GetDeletionTimestamp() != nil
	})
}

// addressHolder returns the mode that has the service's address, or is about to. It is nil if there is none.
func (p *pass) addressHolder() *mode {
	old := p.oldModes()
	if i := slices.IndexFunc(old, func(m *mode) bool { return len(p.addresses(m)) > 0 }); i >= 0 {
		return old[i]
	}
	if p.target == nil && len(old) > 0 {
		return old[0]
	}
	return p.target
}

// releaseAddress is steps 1 and 2. An old mode that does not serve is not worth waiting for.
func (p *pass) releaseAddress(ctx context.Context) error {
	holder := p.addressHolder()
	if holder == p.target {
		return nil
	}
	if p.serving(holder) == deployer.NotServing {
		p.forward(ctx, holder, false)
		if err := p.deleteAll(ctx, holder, p.addresses(holder)); err != nil {
			return err
		}
		p.forward(ctx, holder, true)
		return p.deleteAll(ctx, holder, p.owned(holder))
	}
	p.standby = true
	report := p.report(p.target)
	if slices.ContainsFunc(p.workloads, func(w workload.Workload) bool {
		c := report.Components[w.Component]
		// A candidate that is to take every request must be in the history first.
		ready := c.CandidateReady && (w.Settled() || (w.Canary() && c.BaselineReady))
		return !ready && !c.Stopped
	}) {
		return nil
	}
	if err := p.claimAddress(ctx, holder); err != nil || p.standby {
		return err
	}
	p.events.Eventf(p.isvc, corev1.EventTypeNormal, "HandingOver", "The pods of %s mode are ready, and take the address from %s mode.", p.target.Mode, holder.Mode)
	// An earlier switch that was reversed may have started these objects' grace periods.
	for _, object := range p.owned(holder) {
		p.removed.Delete(object.GetUID())
	}
	p.forward(ctx, holder, false)
	return p.transferAddresses(ctx, holder)
}

// transferAddresses gives the holder's addresses to the target where it can use them, and deletes the others.
func (p *pass) transferAddresses(ctx context.Context, holder *mode) error {
	heir, inherits := p.target.Deployer.(deployer.Heir)
	for _, address := range p.addresses(holder) {
		edit := deployer.Edit{From: address}
		if inherits {
			edit.To = heir.Inherit(p.observed[p.target.Mode], address)
		}
		p.fail(p.applier(holder).Edit(ctx, edit))
	}
	return p.observeObjects(ctx, holder)
}

// claimAddress creates the target's addresses beside the holder's. If that fails, the target stays in standby.
func (p *pass) claimAddress(ctx context.Context, holder *mode) error {
	// Delete an address that is left from an earlier attempt: its controller has backed off, and would be slow to retry.
	if err := p.deleteAll(ctx, p.target, slices.DeleteFunc(p.addresses(p.target), isNew)); err != nil {
		return err
	}
	p.standby = false
	// A plan that is refused has no objects, and applyPlan says why.
	plan, refused := p.target.Plan(p.service(p.target), p.observed[p.target.Mode])
	p.standby = refused != nil
	for _, object := range plan.Objects {
		if !sameKind(object, p.target.Address) {
			continue
		}
		err := p.applier(p.target).TakeOver(ctx, object, p.addresses(holder))
		if taken := (*apply.NameTakenError)(nil); err != nil && (!errors.As(err, &taken) || !taken.Leaving) {
			p.fail(err)
			p.standby = true
		}
	}
	return p.observeObjects(ctx, p.target)
}

// retireOldModes is step 3. It also clears away a mode that was given up while it stood by.
func (p *pass) retireOldModes(ctx context.Context) error {
	holder := p.addressHolder()
	for _, m := range p.oldModes() {
		if m != holder && (holder != p.target || !p.handingOver(ctx, m)) {
			p.forward(ctx, m, true)
			if err := p.deleteAll(ctx, m, p.owned(m)); err != nil {
				return err
			}
		}
	}
	return nil
}

// handingOver reports whether requests that have not found the new address still need an old mode's pods. A Forwarder starts
// forwarding once the nodes have loaded the new address, and keeps its pods until its ingress follows.
func (p *pass) handingOver(ctx context.Context, old *mode) bool {
	if !p.report(p.target).Components[p.frontOf(p.target)].CandidateReady {
		return false
	}
	if p.serving(p.target) != deployer.IsServing {
		return true
	}
	if _, forwards := old.Deployer.(deployer.Forwarder); !forwards {
		return false
	}
	if p.keepFor(slices.MinFunc(p.owned(old), byUID), propagationTime, false) {
		return true
	}
	if p.forward(ctx, old, true) {
		p.removed.Set(forwardedKey(p.isvc.UID), true, removalGracePeriod)
	}
	// The entry expires by itself, and the service is polled until then.
	_, lately := p.removed.Get(forwardedKey(p.isvc.UID))
	return lately
}

// forwardedKey in reconciler.removed says that a service's requests have been forwarded for less than removalGracePeriod.
type forwardedKey types.UID

func byUID(a, b client.Object) int { return cmp.Compare(a.GetUID(), b.GetUID()) }

// forward reports whether it changed anything. A failed edit costs only the connections that are open, and so
// holds no switch up.
func (p *pass) forward(ctx context.Context, old *mode, loaded bool) (changed bool) {
	if forwarder, ok := old.Deployer.(deployer.Forwarder); ok {
		for _, edit := range forwarder.Forward(p.service(old), p.observed[old.Mode], loaded) {
			err := p.applier(old).Edit(ctx, edit)
			p.fail(err)
			changed = changed || err == nil
		}
	}
	return changed
}

// propagationTime is how long nodes and ingresses may take to load an address.
const propagationTime = 3 * time.Second

func isNew(address client.Object) bool {
	return time.Since(address.GetCreationTimestamp().Time) < propagationTime
}

func (p *pass) deleteAll(ctx context.Context, m *mode, objects []client.Object) error {
	for _, object := range objects {
		p.fail(p.applier(m).Delete(ctx, object))
	}
	return p.observeObjects(ctx, m)
}

// serving returns the worst state among the components that a prediction passes through.
func (p *pass) serving(m *mode) deployer.Serving {
	serving, report := deployer.IsServing, p.report(m)
	for _, component := range []string{v1beta1.Predictor, p.frontOf(m)} {
		if c := report.Components[component]; c.Serving != deployer.IsServing && serving != deployer.NotServing {
			serving = c.Serving
		}
	}
	return serving
}
