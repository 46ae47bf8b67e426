package workload

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/utils/ptr"

	"github.com/salver-dev/salver/apis/serving/v1beta1"
	"github.com/salver-dev/salver/pkg/runtimes"
)

// knativeProgressDeadline is how those who come from Knative or KServe set the deadline.
const knativeProgressDeadline = "serving.knative.dev/progress-deadline"

// Template is what a pod runs. History stores it as JSON and its hash is its identity, so a new field
// must be omitted when empty: otherwise an upgrade would roll every service out again.
type Template struct {
	// Hash is the value of v1beta1.TemplateLabel.
	Hash string `json:"hash,omitempty"`
	// Runtime names the runtime that the container came from, if any.
	Runtime     string            `json:"runtime,omitempty"`
	Labels      map[string]string `json:"labels,omitempty"`
	Annotations map[string]string `json:"annotations,omitempty"`
	// Spec has one container, with one port and a readiness probe.
	Spec corev1.PodSpec `json:"spec"`

	ContainerConcurrency    *int64 `json:"containerConcurrency,omitempty"`
	TimeoutSeconds          *int64 `json:"timeoutSeconds,omitempty"`
	ProgressDeadlineSeconds *int32 `json:"progressDeadlineSeconds,omitempty"`
}

// DefaultProgressDeadlineSeconds is that of Kubernetes and of Knative, and holds for a template that sets none.
const DefaultProgressDeadlineSeconds = 600

// RuntimeError says that no runtime can serve the model.
type RuntimeError struct{ error }

// Resolve returns the template of the service's predictor, without storage credentials.
func Resolve(isvc *v1beta1.InferenceService, catalog runtimes.Catalog) (Template, error) {
	return ResolveComponent(isvc, isvc.Spec.Components()[0], catalog, nil)
}

// ResolveComponent returns the template of one component. Its errors start with the field's path.
func ResolveComponent(isvc *v1beta1.InferenceService, component v1beta1.Component, catalog runtimes.Catalog, reader SecretReader) (Template, error) {
	t := Template{Labels: component.Labels, ContainerConcurrency: component.ContainerConcurrency, TimeoutSeconds: component.Timeout}
	r := resolver{&t, isvc, component, catalog, reader, field.NewPath("spec", component.Name)}
	if err := t.readAnnotations(isvc.Annotations, component.ComponentSpec); err != nil {
		return Template{}, err
	}
	var err error
	if t.Spec, err = podSpec(&component.PodSpec, r.path); err != nil {
		return Template{}, err
	}
	if err := r.completeSpread(); err != nil {
		return Template{}, err
	}
	switch {
	case component.Model != nil:
		err = r.serveModel()
	case len(component.Containers) == 1:
		err = r.serveContainer()
	default:
		err = fmt.Errorf("%s: set exactly one of model, a shorthand key, graph and containers", r.path)
	}
	if err != nil {
		return Template{}, err
	}

	identity, err := json.Marshal(t)
	if err != nil {
		return Template{}, err
	}
	sum := sha256.Sum256(identity)
	t.Hash = hex.EncodeToString(sum[:5])
	if err := t.readLegacyPullSecrets(reader); err != nil {
		return Template{}, err
	}
	return t, nil
}

// ServiceAnnotations returns the keys of a service's own annotations that reach its workloads, beside those for the autoscaler.
func ServiceAnnotations() []string { return []string{knativeProgressDeadline, secretAnnotation} }

// readAnnotations takes only two of the service's own annotations, so that the ones that deployment
// tools keep there never make a new template.
func (t *Template) readAnnotations(service map[string]string, component *v1beta1.ComponentSpec) error {
	t.Annotations = map[string]string{}
	for _, key := range []string{autoscalerClass, knativeProgressDeadline} {
		if value, ok := service[key]; ok {
			t.Annotations[key] = value
		}
	}
	maps.Copy(t.Annotations, component.Annotations)
	maps.DeleteFunc(t.Annotations, func(key, _ string) bool { return IsScalingAnnotation(key) })

	t.ProgressDeadlineSeconds = component.ProgressDeadlineSeconds
	text, ok := t.Annotations[knativeProgressDeadline]
	if !ok {
		return nil
	}
	delete(t.Annotations, knativeProgressDeadline)
	if t.ProgressDeadlineSeconds != nil {
		return fmt.Errorf("the annotation %s and progressDeadlineSeconds say the same thing: remove one", knativeProgressDeadline)
	}
	deadline, err := time.ParseDuration(text)
	if err != nil || deadline < time.Second || deadline > 365*24*time.Hour {
		return fmt.Errorf("the annotation %s is %q: give a duration such as 20m", knativeProgressDeadline, text)
	}
	t.ProgressDeadlineSeconds = ptr.To(int32(deadline / time.Second))
	return nil
}

func podSpec(in *v1beta1.PodSpec, path *field.Path) (corev1.PodSpec, error) {
	out := corev1.PodSpec{
		ServiceAccountName:           in.ServiceAccountName,
		AutomountServiceAccountToken: ptr.To(ptr.Deref(in.AutomountServiceAccountToken, false)),
		// A namespace with many Services otherwise slows or breaks the container's start.
		EnableServiceLinks: ptr.To(false),
		ImagePullSecrets:   in.ImagePullSecrets,
		NodeSelector:       in.NodeSelector,
		Tolerations:        in.Tolerations,
		RuntimeClassName:   in.RuntimeClassName,
		PriorityClassName:  in.PriorityClassName,
		Volumes:            make([]corev1.Volume, len(in.Volumes)),
	}
	var d decoder
	d.decode(in.Affinity, &out.Affinity, path.Child("affinity"))
	d.decode(in.SecurityContext, &out.SecurityContext, path.Child("securityContext"))
	for i := range in.Volumes {
		d.decode(&in.Volumes[i], &out.Volumes[i], path.Child("volumes").Index(i))
		if out.Volumes[i].Name == keysVolume {
			return out, fmt.Errorf("%s: the name %s is reserved for spec.auth: use another", path.Child("volumes").Index(i), keysVolume)
		}
	}
	out.TopologySpreadConstraints = make([]corev1.TopologySpreadConstraint, len(in.TopologySpreadConstraints))
	for i := range in.TopologySpreadConstraints {
		d.decode(&in.TopologySpreadConstraints[i], &out.TopologySpreadConstraints[i], path.Child("topologySpreadConstraints").Index(i))
	}
	return out, d.err
}

// Check reports whether a template that was stored still has the shape that deployers rely on.
func (t *Template) Check() error {
	containers := t.Spec.Containers
	if t.Hash == "" || len(containers) != 1 || len(containers[0].Ports) != 1 || containers[0].ReadinessProbe == nil {
		return errors.New("the template lacks its hash, container, port or readiness probe")
	}
	return nil
}
