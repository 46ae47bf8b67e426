package controller

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/salver-dev/salver/apis/serving/v1beta1"
	"github.com/salver-dev/salver/pkg/contract"
	"github.com/salver-dev/salver/pkg/deployer"
	"github.com/salver-dev/salver/pkg/internal/rollout"
	"github.com/salver-dev/salver/pkg/workload"
)

// A change of spec.auth gives each component a new template. That template never runs as a canary, because the other side
// would still accept the old keys or none. It is not judged either, so it must not carry a new model.

// callOrder has each component before those that it calls.
var callOrder = []string{v1beta1.Transformer, v1beta1.Explainer, v1beta1.Predictor}

// drainTime is how long a pod that has been told to stop may still be sent requests.
const drainTime = 10 * time.Second

// keyState is where a service stands with spec.auth.
type keyState struct {
	// inUse has, by component, the Secrets of its baseline and its pods. "" stands for a pod that asks for no key.
	inUse map[string][]string
	// postponed has the hashes of the candidates that wait for another component.
	postponed map[string]string
	// specError holds every candidate back. blocked holds back only the change of spec.auth.
	specError, blocked *deployer.Failure
	// lockedOut is true while the pods that serve have no caller's key.
	lockedOut bool
	// ownKeyErr is why a baseline's copies would be refused.
	ownKeyErr error
}

// templateWith resolves a component as if spec.auth named a Secret, or none. It is empty if that fails.
type templateWith func(component, secret string) workload.Template

func keysOf(t *workload.Template) string { return workload.KeysSecret(&t.Spec) }

// resolveKeys holds back the candidates that spec.auth does not allow yet.
func (p *pass) resolveKeys(ctx context.Context, with templateWith) error {
	secret := p.isvc.Spec.KeysSecret()
	changes := func(w workload.Workload) bool { return w.Baseline != nil && keysOf(w.Baseline) != secret }
	if secret == "" && len(p.workloads) == 1 && !slices.ContainsFunc(p.workloads, changes) {
		return nil
	}
	if err := p.observeKeys(ctx); err != nil {
		return err
	}
	if i := slices.IndexFunc(p.workloads, func(w workload.Workload) bool {
		splits := w.CanaryPercent != nil || rollout.PolicyOf(p.isvc, w.Component) != nil
		return changes(w) && splits && w.Candidate.Hash != "" && with(w.Component, keysOf(w.Baseline)).Hash != w.Baseline.Hash
	}); i >= 0 {
		return p.blockKeyChange(ctx, p.workloads[i], with)
	}
	for i, w := range p.workloads {
		if !changes(w) {
			continue
		}
		if p.workloads[i].CanaryPercent = nil; w.Candidate.Hash != "" && p.wouldBreakCalls(w.Component) {
			p.keys.postponed[w.Component], p.workloads[i].Candidate = w.Candidate.Hash, *w.Baseline
		}
	}
	return p.checkSecret(ctx, secret)
}

// observeKeys finds the Secrets in use. It lists the pods itself, because observePods runs only after resolve.
func (p *pass) observeKeys(ctx context.Context) error {
	p.keys = keyState{inUse: map[string][]string{}, postponed: map[string]string{}}
	for _, w := range p.workloads {
		if w.Baseline != nil {
			p.keys.inUse[w.Component] = []string{keysOf(w.Baseline)}
		}
	}
	// A Deployment with no pods can be woken.
	for _, m := range p.available {
		for _, d := range deployer.All[*appsv1.Deployment](p.observed[m.Mode]) {
			if d.DeletionTimestamp == nil {
				p.keys.use(&d.Spec.Template.ObjectMeta, &d.Spec.Template.Spec)
			}
		}
	}
	var pods corev1.PodList
	err := p.list(ctx, &pods)
	for i := range pods.Items {
		pod := &pods.Items[i]
		if pod.DeletionTimestamp != nil {
			left := drainTime - time.Since(terminationStart(pod))
			if p.recheckWithin(left); left <= 0 {
				continue
			}
		}
		if pod.Status.Phase != corev1.PodFailed && pod.Status.Phase != corev1.PodSucceeded {
			p.keys.use(&pod.ObjectMeta, &pod.Spec)
		}
	}
	return err
}

func (k keyState) use(pod *metav1.ObjectMeta, spec *corev1.PodSpec) {
	if component, secret := pod.Labels[v1beta1.ComponentLabel], workload.KeysSecret(spec); !slices.Contains(k.inUse[component], secret) {
		k.inUse[component] = append(k.inUse[component], secret)
	}
}

// blockKeyChange refuses the change, and lets a component's canary go on under the keys that it has.
func (p *pass) blockKeyChange(ctx context.Context, canary workload.Workload, with templateWith) error {
	p.keys.blocked = &deployer.Failure{
		Reason: v1beta1.ReasonInvalidSpec,
		Message: fmt.Sprintf("spec.auth: it cannot change while the %s has a canary or a judged candidate. It takes effect once that is promoted or undone: "+
			"see salver describe %s", canary.Component, p.isvc.Name),
	}
	for i, w := range p.workloads {
		p.workloads[i].Candidate = with(w.Component, keysOf(cmp.Or(w.Baseline, canary.Baseline)))
		if p.workloads[i].Candidate.Hash == "" {
			p.keys.specError = &deployer.Failure{
				Reason:  v1beta1.ReasonInvalidSpec,
				Message: fmt.Sprintf("spec.auth: the new %s cannot run with the keys that it has now: undo that change, and change auth in an edit of its own", w.Component),
			}
		}
	}
	return p.checkSecret(ctx, keysOf(canary.Baseline))
}

// wouldBreakCalls reports whether a component must postpone its change of keys. A pod without keys sends none, so the
// calling components get keys first and lose them last.
func (p *pass) wouldBreakCalls(component string) bool {
	place, locking := slices.Index(callOrder, component), p.isvc.Spec.Auth != nil
	if locking {
		return slices.Contains(p.keys.inUse[component], "") &&
			slices.ContainsFunc(callOrder[:place], func(caller string) bool { return slices.Contains(p.keys.inUse[caller], "") })
	}
	return slices.ContainsFunc(callOrder[place+1:], func(called string) bool {
		return slices.ContainsFunc(p.keys.inUse[called], func(secret string) bool { return secret != "" })
	})
}

// checkSecret lets no candidate run with keys that would not work.
func (p *pass) checkSecret(ctx context.Context, name string) error {
	if name == "" {
		return nil
	}
	p.recheckWithin(pollKeys)
	secret, err := p.readKeys(ctx, name)
	if err != nil {
		return err
	}
	problem := secret.lacksCallers(p.isvc.Name)
	p.keys.lockedOut = problem != nil && slices.Equal(p.keys.inUse[p.isvc.Spec.Front()], []string{name})
	p.keys.ownKeyErr = secret.lacksOwn(p.isvc.Name)
	if problem == nil && len(p.workloads) > 1 {
		if problem, err = p.ownKeyProblem(ctx, secret); err != nil {
			return err
		}
	}
	if problem != nil {
		p.keys.specError = &deployer.Failure{Reason: v1beta1.ReasonMissingReference, Message: problem.Error()}
		for i := range p.workloads {
			p.workloads[i].Candidate = workload.Template{}
		}
	}
	return nil
}

// ownKeyProblem says why the components could not call each other, now or while pods of another Secret still run.
func (p *pass) ownKeyProblem(ctx context.Context, secret keySecret) (problem, err error) {
	if lack := secret.lacksOwn(p.isvc.Name); lack != nil {
		return fmt.Errorf("spec.auth: %w", lack), nil
	}
	for _, name := range p.keys.others(secret.name) {
		if name == "" {
			continue
		}
		if old, err := p.readKeys(ctx, name); err != nil {
			return nil, err
		} else if old.callers > 0 && old.own != "" && old.own != secret.own {
			return fmt.Errorf("spec.auth: old and new pods call each other during the change, so the Secrets %s and %s need the same entry %s: "+
				"set secretName back to %[1]s, run salver keys add %[4]s %[3]s --rotate --secret %[2]s, and change it again", name, secret.name, contract.OwnKey, p.isvc.Name), nil
		}
	}
	return nil, nil
}

// others returns the Secrets that are in use, except the given one.
func (k keyState) others(secret string) (names []string) {
	for _, component := range callOrder {
		names = append(names, k.inUse[component]...)
	}
	slices.Sort(names)
	return slices.DeleteFunc(slices.Compact(names), func(name string) bool { return name == secret })
}

// unprotected says who still gets in without a key of spec.auth, or returns "".
func (p *pass) unprotected() string {
	secret := p.isvc.Spec.KeysSecret()
	switch others := p.keys.others(secret); {
	case secret == "" || len(others) == 0:
		return ""
	case others[0] == "":
		return "Pods that ask for no key still serve, until those with the keys of " + secret + " have taken over."
	default:
		return "Pods with the keys of " + strings.Join(others, " and ") + " still serve, until those with the keys of " + secret + " have taken over."
	}
}
