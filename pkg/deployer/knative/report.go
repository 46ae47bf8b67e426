package knative

import (
	"fmt"
	"slices"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"
	"knative.dev/pkg/apis"
	"knative.dev/serving/pkg/apis/serving"
	servingv1 "knative.dev/serving/pkg/apis/serving/v1"

	"github.com/salver-dev/salver/apis/serving/v1beta1"
	"github.com/salver-dev/salver/pkg/deployer"
)

// Report implements deployer.Deployer.
func (Deployer) Report(service deployer.Service, observed deployer.Observed, applyErr error) deployer.Report {
	report := deployer.Report{Components: map[string]deployer.ComponentReport{}, Refusal: explainWebhookError(applyErr)}
	for _, w := range service.Workloads {
		c := observe(service, w, observed)
		report.Components[w.Component] = c.report()
		if c.front != nil {
			report.URL = c.front.Status.URL.String()
		}
	}
	return report
}

func (c *component) report() deployer.ComponentReport {
	if c.ksvc == nil {
		return deployer.ComponentReport{Waiting: "Waiting for the Knative Service."}
	}
	report := deployer.ComponentReport{
		CandidateReady: c.candidateReady(),
		BaselineReady:  c.baseline.healthy(),
		Serving:        c.serving(),
		Failure:        c.failure(),
		Waiting:        c.waiting(),
		URL:            c.ksvc.Status.URL.String(),
	}
	report.UpToDate = report.Waiting == ""
	for _, r := range c.revisions {
		report.Replicas += r.replicas()
	}
	for _, t := range c.ksvc.Status.Traffic {
		target := v1beta1.TrafficTarget{
			RevisionName: t.RevisionName, Percent: int32(ptr.Deref(t.Percent, 0)), Tag: t.Tag, URL: t.URL.String(),
		}
		if r := c.named(t.RevisionName); r != nil {
			target.Template = r.template
		}
		report.Traffic = append(report.Traffic, target)
	}
	if ptr.Equal(c.Scaling.Replicas, ptr.To[int32](0)) {
		report.Notes = []string{"With replicas 0 it sleeps when idle, and a request wakes it."}
	}
	if r := c.candidate; r.healthy() && r.scalesByAutoscaler() && r.autoscaler == nil {
		report.Notes = append(report.Notes, "A change of scale has no effect, as the manager's role cannot list this Knative's PodAutoscalers.")
	}
	return report
}

// waiting returns what stands between the component and its rollout, or "".
func (c *component) waiting() string {
	switch {
	case c.changeIgnored():
		return fmt.Sprintf("Knative's controller has not acted on the change for over %s. Check that it runs: kubectl -n knative-serving get pods.", reconcileTimeout)
	case c.Canary() && !c.baseline.healthy():
		return "Waiting for the baseline's revision to become ready."
	case c.candidate == nil:
		return "Waiting for Knative to create the revision."
	case !c.candidate.healthy():
		return fmt.Sprintf("Waiting for the revision %s to become ready.", c.candidate.Name)
	case c.minScale() > 1 && c.candidate.replicas() < c.minScale():
		return fmt.Sprintf("Waiting for pods: %d of %d are ready.", c.candidate.replicas(), c.minScale())
	case c.propagationWait() > 0 || (!c.Settled() && !c.Canary()) || !c.routesCurrent():
		return "Waiting for Knative to route requests."
	}
	return ""
}

// reconcileTimeout is far longer than a running Knative takes to notice a change.
const reconcileTimeout = 10 * time.Second

func (c *component) changeIgnored() bool {
	// The only times of an object's writes are those in its managedFields.
	writes := c.ksvc.ManagedFields
	return c.ksvc.Status.ObservedGeneration < c.ksvc.Generation && len(writes) > 0 &&
		!slices.ContainsFunc(writes, func(write metav1.ManagedFieldsEntry) bool {
			return write.Time == nil || c.now.Sub(write.Time.Time) < reconcileTimeout
		})
}

func (c *component) routesCurrent() bool {
	if c.ksvc.Status.ObservedGeneration != c.ksvc.Generation || !sameTraffic(c.ksvc.Status.Traffic, c.traffic()) ||
		!c.ksvc.Status.GetCondition(servingv1.ServiceConditionRoutesReady).IsTrue() || c.stillExposed(c.ksvc.Status.URL) {
		return false
	}
	return !c.Front || (c.front != nil && c.front.IsReady() && sameTraffic(c.front.Status.Traffic, c.frontTraffic()) && !c.stillExposed(c.front.Status.URL))
}

// stillExposed reports whether a route of a cluster-local service has an external URL. A label makes no new
// generation, so only the URL shows that Knative has seen it.
func (c *component) stillExposed(url *apis.URL) bool {
	return c.service.Labels[visibilityLabel] == serving.VisibilityClusterLocal &&
		url != nil && !strings.Contains(url.Host, "."+c.ksvc.Namespace+".svc.")
}

func sameTraffic(a, b []servingv1.TrafficTarget) bool {
	return slices.EqualFunc(a, b, func(a, b servingv1.TrafficTarget) bool {
		return a.RevisionName == b.RevisionName && a.Tag == b.Tag && ptr.Deref(a.Percent, 0) == ptr.Deref(b.Percent, 0)
	})
}

// serving checks only the first traffic target, which is the baseline. A failed canary is about to lose its share anyway.
func (c *component) serving() deployer.Serving {
	traffic, ready := c.ksvc.Status.Traffic, c.ksvc.Status.GetCondition(servingv1.ServiceConditionRoutesReady)
	if c.Front {
		if c.front == nil {
			return deployer.NotServing
		}
		traffic, ready = c.front.Status.Traffic, c.front.Status.GetCondition(servingv1.RouteConditionReady)
	}
	switch {
	case c.Front && len(traffic) > 0 && c.baseline.answers() && traffic[0].RevisionName != "" && !strings.HasPrefix(traffic[0].RevisionName, c.Name+"-"):
		return deployer.ServingAsBefore // the address is coming over from another component
	case len(traffic) == 0 || !c.named(traffic[0].RevisionName).answers() || ready.GetReason() == servingv1.ReasonNotOwned:
		return deployer.NotServing
	case ready.IsTrue():
		return deployer.IsServing
	default:
		return deployer.ServingAsBefore
	}
}

// answers reports whether a revision answers requests. It is more lenient than healthy, because Knative reports readiness as
// unknown while it rolls the revision's Deployment.
func (r *revision) answers() bool { return r != nil && !r.failed() && !r.delayed }

func (c *component) failure() *deployer.Failure {
	if failure := c.candidate.failure(); failure != nil {
		return failure
	}
	if failure := c.baseline.failure(); failure != nil && c.Canary() {
		return failure
	}
	if made := c.ksvc.Status.GetCondition(servingv1.ServiceConditionConfigurationsReady); c.candidate == nil && made.IsFalse() &&
		c.ksvc.Status.ObservedGeneration == c.ksvc.Generation && strings.HasPrefix(made.Message, "Revision creation failed") {
		return &deployer.Failure{Reason: v1beta1.ReasonRefused, Message: made.Message}
	}
	if c.service.Standby || c.settling() {
		return nil
	}
	if taken := c.nameTaken(); taken != nil {
		return &deployer.Failure{Reason: v1beta1.ReasonNotOwned, Message: "Knative says: " + taken.Message + " Delete it, or rename this service."}
	}
	for _, condition := range c.routeConditions() {
		// A Route also fails over a revision, until the plan has taken that revision out.
		if condition.IsFalse() && condition.Reason != "RevisionMissing" {
			return &deployer.Failure{Reason: v1beta1.ReasonRoutingFailed, Message: "Knative cannot route requests: " + condition.Message}
		}
	}
	return nil
}

// failure returns why a revision fails. It stays set during a retry, so that a broken service does not seem to recover.
func (r *revision) failure() *deployer.Failure {
	if r == nil || r.healthy() || (!r.failed() && (r.attempt == 0 || r.serves)) {
		return nil
	}
	switch ready := r.Status.GetCondition(apis.ConditionReady); {
	case !ready.IsFalse():
	case ready.Reason == "FailedCreate":
		return &deployer.Failure{Reason: v1beta1.ReasonPodRefused, Message: ready.Message}
	case ready.Reason == servingv1.ReasonContainerMissing:
		return &deployer.Failure{Reason: v1beta1.ReasonImagePullFailed, Message: ready.Message + ". Check the image's name and tag, and imagePullSecrets."}
	case ready.Reason == servingv1.ReasonNotOwned:
		return &deployer.Failure{Reason: v1beta1.ReasonNotOwned, Message: "Knative says: " + ready.Message}
	case r.exited():
		return &deployer.Failure{Reason: v1beta1.ReasonContainerFailed, Message: strings.TrimPrefix(ready.Message, servingv1.RevisionContainerExitingMessage(""))}
	}
	return deployer.DeadlineExceeded()
}
