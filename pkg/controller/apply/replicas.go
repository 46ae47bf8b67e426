package apply

import (
	"context"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// Scaler says who sets an object's spec.replicas.
type Scaler int

// The values of Scaler.
const (
	// NoScaler: the plan does.
	NoScaler Scaler = iota
	// OwnScaler: a HorizontalPodAutoscaler in the plan.
	OwnScaler
	// ExternalScaler: someone else's HorizontalPodAutoscaler.
	ExternalScaler
)

// handoverManager holds spec.replicas from when we give it up until the autoscaler first changes it.
const handoverManager = FieldManager + "-handover"

// yieldReplicas takes spec.replicas out of desired where an autoscaler drives the object.
func (a Applier) yieldReplicas(ctx context.Context, desired *unstructured.Unstructured, live client.Object, scaler Scaler) error {
	if scaler == NoScaler {
		return nil
	}
	content, err := runtime.DefaultUnstructuredConverter.ToUnstructured(live)
	if err != nil {
		return err
	}
	count, found, err := unstructured.NestedInt64(content, "spec", "replicas")
	// An autoscaler leaves an object at zero alone, so starting a stopped service falls to us.
	if err != nil || !found || (count == 0 && scaler == OwnScaler) {
		return err
	}
	unstructured.RemoveNestedField(desired.Object, "spec", "replicas")
	if _, owned := ownedFields(live)["f:spec"]["f:replicas"]; !owned {
		return nil
	}

	// A field that loses its last owner goes back to its default, which is one replica.
	keep := &unstructured.Unstructured{Object: map[string]any{"spec": map[string]any{"replicas": count}}}
	keep.SetGroupVersionKind(desired.GroupVersionKind())
	keep.SetNamespace(live.GetNamespace())
	keep.SetName(live.GetName())
	keep.SetUID(live.GetUID())
	// Not forced: if the autoscaler has just set another count, this conflicts and the next pass sees it.
	return a.Client.Apply(ctx, client.ApplyConfigurationFromUnstructured(keep), client.FieldOwner(handoverManager))
}
