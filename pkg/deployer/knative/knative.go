// Package knative runs each component as a Knative Service, with canaries and scale to zero. The
// service's one address is a Route that mirrors the front component's traffic.
//
// Once there is a baseline, traffic names revisions, and only ready ones: "latest" may be a canary that
// was never promoted, and a Route that names an unready revision stops updating.
package knative

import (
	"errors"
	"fmt"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	"k8s.io/apimachinery/pkg/runtime"
	netv1alpha1 "knative.dev/networking/pkg/apis/networking/v1alpha1"
	autoscalingv1alpha1 "knative.dev/serving/pkg/apis/autoscaling/v1alpha1"
	servingv1 "knative.dev/serving/pkg/apis/serving/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/salver-dev/salver/apis/serving/v1beta1"
	"github.com/salver-dev/salver/pkg/deployer"
)

// +kubebuilder:rbac:groups=serving.knative.dev,resources=services;routes,verbs=get;list;watch;create;patch;delete
// +kubebuilder:rbac:groups=serving.knative.dev,resources=revisions,verbs=get;list;watch;patch;delete
// +kubebuilder:rbac:groups=autoscaling.internal.knative.dev,resources=podautoscalers,verbs=list;watch;patch

// Mode is the value of the serving.mode annotation that selects this deployer.
const Mode = "knative"

const fullDuplexAnnotation = "features.knative.dev/http-full-duplex"

// What the deployer remembers, it keeps in annotations.
const (
	// attemptAnnotation on a revision counts the earlier tries at its template.
	attemptAnnotation = "serving.salver.dev/attempt"
	// failedAnnotation on a Knative Service lists the revisions whose pods all failed. Knative may not
	// notice, and once the pods are gone such a revision looks like one that is asleep.
	failedAnnotation = "serving.salver.dev/failed-revisions"
	// retiredAnnotation on a Knative Service lists the revisions that are kept only while they linger.
	retiredAnnotation = "serving.salver.dev/retired-revisions"
	// nudgeAnnotation changes when Knative should look at a Route again, without its long back-off.
	nudgeAnnotation = "serving.salver.dev/nudge"
	// sourceAnnotation on the front Route is the UID of the Knative Service whose revisions it names.
	sourceAnnotation = "serving.salver.dev/source"
)

// A failed revision is tried afresh after firstRetry, then twice as long each time, up to lastRetry.
const (
	firstRetry = 10 * time.Second
	lastRetry  = 5 * time.Minute
)

// Deployer is the Knative mode.
type Deployer struct{}

// Describe implements deployer.Deployer.
func (Deployer) Describe() deployer.Description {
	return deployer.Description{
		Mode:        Mode,
		Requires:    "Knative Serving",
		AddToScheme: addToScheme,
		Owns:        []client.Object{&servingv1.Service{}, &servingv1.Route{}},
		MayOwn:      []client.Object{&policyv1.PodDisruptionBudget{}},
		Observes:    []client.Object{&servingv1.Revision{}, &appsv1.Deployment{}},
		MayObserve:  []client.Object{&corev1.Service{}, &autoscalingv1alpha1.PodAutoscaler{}, &netv1alpha1.Ingress{}},
		Address:     &servingv1.Route{},
		Capabilities: deployer.Capabilities{
			Canary: true, ScaleToZero: true, Proxy: true, AutoscalingAnnotations: true,
			Metrics: []v1beta1.ScaleMetric{v1beta1.MetricConcurrency, v1beta1.MetricRPS},
		},
	}
}

func addToScheme(scheme *runtime.Scheme) error {
	return errors.Join(servingv1.AddToScheme(scheme), autoscalingv1alpha1.AddToScheme(scheme), netv1alpha1.AddToScheme(scheme))
}

// Plan implements deployer.Deployer.
func (Deployer) Plan(service deployer.Service, observed deployer.Observed) (deployer.Plan, error) {
	var plan deployer.Plan
	for _, w := range service.Workloads {
		if err := checkScaling(w); err != nil {
			return deployer.Plan{}, err
		}
		if _, set := w.Candidate.Annotations[attemptAnnotation]; set {
			return deployer.Plan{}, fmt.Errorf("spec.%s.annotations: Salver counts its tries in %s: remove it", w.Component, attemptAnnotation)
		}
		c := observe(service, w, observed)
		// The address goes first, so that it never lags behind a change of template.
		if c.wantsFrontRoute() {
			plan.Objects = append(plan.Objects, c.makeFrontRoute())
		}
		plan.Objects = append(plan.Objects, c.makeService())
		if c.wantsWarmRoute() {
			plan.Objects = append(plan.Objects, c.makeWarmRoute())
		}
		c.planBudgets(observed, &plan)
		c.editRevisions(&plan)
		c.returnIngress(observed, &plan)
		c.dropInherited(observed, &plan)
		c.scheduleRetry(&plan)
		recheckWithin(&plan, c.propagationWait())
	}
	return plan, nil
}
