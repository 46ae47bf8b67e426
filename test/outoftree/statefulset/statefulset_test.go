package statefulset_test

import (
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"example.com/salver-statefulset/statefulset"
	"github.com/salver-dev/salver/pkg/deployer/conformance"
)

func TestConformance(t *testing.T) {
	conformance.Run(t, statefulset.Deployer{}, func(objects []client.Object) []client.Object {
		for _, object := range objects {
			if set, ok := object.(*appsv1.StatefulSet); ok {
				n := *set.Spec.Replicas
				set.Status = appsv1.StatefulSetStatus{ObservedGeneration: set.Generation, Replicas: n, UpdatedReplicas: n, ReadyReplicas: n}
			}
		}
		return objects
	})
}
