// Package v1beta1 is the serving.salver.dev API: InferenceService, ServingRuntime and
// ClusterServingRuntime.
//
// +kubebuilder:object:generate=true
// +groupName=serving.salver.dev
package v1beta1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// GroupVersion names this API.
var GroupVersion = schema.GroupVersion{Group: "serving.salver.dev", Version: "v1beta1"}

// AddToScheme registers this API's kinds.
func AddToScheme(scheme *runtime.Scheme) error {
	scheme.AddKnownTypes(GroupVersion,
		&InferenceService{}, &InferenceServiceList{},
		&ServingRuntime{}, &ServingRuntimeList{},
		&ClusterServingRuntime{}, &ClusterServingRuntimeList{})
	metav1.AddToGroupVersion(scheme, GroupVersion)
	return nil
}
