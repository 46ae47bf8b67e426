package knative

import (
	"slices"

	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"knative.dev/networking/pkg/apis/networking"
	netv1alpha1 "knative.dev/networking/pkg/apis/networking/v1alpha1"
	servingv1 "knative.dev/serving/pkg/apis/serving/v1"

	"github.com/salver-dev/salver/pkg/deployer"
	"github.com/salver-dev/salver/pkg/workload"
)

// A connection to the service's address ends at Knative's ingress, which outlives the Route and would
// answer 404 on it for ever. So the Route's Ingress object stays when another mode takes over: it passes
// to the InferenceService, and sends requests on to the other mode's Service.

// +kubebuilder:rbac:groups=networking.internal.knative.dev,resources=ingresses,verbs=list;watch;patch;delete

var _ deployer.Forwarder = Deployer{}

// Forward implements deployer.Forwarder.
func (Deployer) Forward(service deployer.Service, observed deployer.Observed, loaded bool) []deployer.Edit {
	ingress := deployer.Find[*netv1alpha1.Ingress](observed, service.Name)
	if ingress == nil {
		return nil
	}
	edited := ingress.DeepCopy()
	if front := deployer.Find[*servingv1.Route](observed, service.Name); front != nil && metav1.IsControlledBy(ingress, front) {
		// The new reference must not be a controller reference, or the core would take the Ingress for an old mode to delete.
		owner := metav1.GetControllerOf(front)
		edited.OwnerReferences = []metav1.OwnerReference{{APIVersion: owner.APIVersion, Kind: owner.Kind, Name: owner.Name, UID: owner.UID}}
	}
	if metav1.GetControllerOf(edited) != nil {
		return nil
	}
	if loaded {
		forwardToService(&edited.Spec, service)
	}
	if equality.Semantic.DeepEqual(ingress, edited) {
		return nil
	}
	return []deployer.Edit{{From: ingress, To: edited}}
}

// forwardToService points the cluster-local rules at the other mode's Service. It drops the external rules and the
// certificates, which belonged to the Route.
func forwardToService(spec *netv1alpha1.IngressSpec, service deployer.Service) {
	spec.TLS, spec.HTTPOption = nil, netv1alpha1.HTTPOptionEnabled
	spec.Rules = slices.DeleteFunc(spec.Rules, func(rule netv1alpha1.IngressRule) bool {
		return rule.Visibility != netv1alpha1.IngressVisibilityClusterLocal
	})
	backend := netv1alpha1.IngressBackend{ServiceNamespace: service.Namespace, ServiceName: service.Name, ServicePort: intstr.FromInt32(networking.ServiceHTTPPort)}
	// Knative's number for HTTP/2 is raw mode's too, and gRPC needs it.
	if slices.ContainsFunc(service.Workloads, func(w workload.Workload) bool {
		return w.Front && w.Candidate.Hash != "" && w.Candidate.Spec.Containers[0].Ports[0].Name == "h2c"
	}) {
		backend.ServicePort = intstr.FromInt32(networking.ServiceHTTP2Port)
	}
	for i := range spec.Rules {
		spec.Rules[i].HTTP = &netv1alpha1.HTTPIngressRuleValue{
			Paths: []netv1alpha1.HTTPIngressPath{{Splits: []netv1alpha1.IngressBackendSplit{{IngressBackend: backend, Percent: 100}}}},
		}
	}
}

// returnIngress makes the new Route the owner of an Ingress that Forward kept. Knative rewrites the Ingress whoever owns it,
// but learns of its readiness only through the owner reference.
func (c *component) returnIngress(observed deployer.Observed, plan *deployer.Plan) {
	ingress := deployer.Find[*netv1alpha1.Ingress](observed, c.Service)
	if c.front == nil || ingress == nil || metav1.GetControllerOf(ingress) != nil {
		return
	}
	edited := ingress.DeepCopy()
	edited.OwnerReferences = ownedBy(c.front)
	plan.Edits = append(plan.Edits, deployer.Edit{From: ingress, To: edited})
}
