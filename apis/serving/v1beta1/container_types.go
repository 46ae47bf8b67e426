package v1beta1

import (
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"
)

// Containers is a list for the sake of familiar YAML. It holds exactly one entry.
//
// +kubebuilder:validation:MinItems=1
// +kubebuilder:validation:MaxItems=32
// +kubebuilder:validation:XValidation:rule="size(self) <= 1",message="only one container is allowed: a second one belongs in a workload of its own"
type Containers []Container

// Container is a whole serving container.
//
// +kubebuilder:validation:XValidation:rule="has(self.image) && size(self.image) > 0",fieldPath=".image",message="name the image to run"
type Container struct {
	// The container's name; "server" if unset.
	Name string `json:"name,omitempty"`

	ContainerSpec `json:",inline"`
}

// ContainerSpec is the part of a container that can be set. On a model, it is merged over the
// runtime's container.
type ContainerSpec struct {
	// The image to run. On a model it replaces the runtime's.
	Image string `json:"image,omitempty"`

	// When to pull the image.
	// +kubebuilder:validation:Enum=Always;IfNotPresent;Never
	ImagePullPolicy corev1.PullPolicy `json:"imagePullPolicy,omitempty"`

	// The program to run. On a model it replaces the runtime's command and args.
	Command []string `json:"command,omitempty"`

	// The program's arguments. On a model they follow the runtime's.
	Args []string `json:"args,omitempty"`

	// Environment variables. On a model they replace the runtime's of the same name.
	Env []corev1.EnvVar `json:"env,omitempty"`

	// Secrets and ConfigMaps whose keys become environment variables, such as AWS_ACCESS_KEY_ID.
	EnvFrom []corev1.EnvFromSource `json:"envFrom,omitempty"`

	// CPU, memory and GPUs. On a model they replace the runtime's, resource by resource.
	Resources *Resources `json:"resources,omitempty"`

	// The one port that the server listens on; 8080 if unset.
	// +kubebuilder:validation:MaxItems=32
	// +kubebuilder:validation:XValidation:rule="size(self) <= 1",message="only one port is allowed: name it h2c to serve both HTTP and gRPC on it"
	Ports []Port `json:"ports,omitempty"`

	// When the server can take requests, as in "kubectl explain pod.spec.containers.readinessProbe".
	// By default, when its port is open.
	ReadinessProbe *runtime.RawExtension `json:"readinessProbe,omitempty"`

	// When the server must be restarted, as in "kubectl explain pod.spec.containers.livenessProbe".
	LivenessProbe *runtime.RawExtension `json:"livenessProbe,omitempty"`

	// When the server has started, as in "kubectl explain pod.spec.containers.startupProbe".
	StartupProbe *runtime.RawExtension `json:"startupProbe,omitempty"`

	// Where the component's volumes are mounted.
	VolumeMounts []corev1.VolumeMount `json:"volumeMounts,omitempty"`

	// Security settings, as in "kubectl explain pod.spec.containers.securityContext". On a model they
	// replace the runtime's, field by field.
	SecurityContext *runtime.RawExtension `json:"securityContext,omitempty"`
}

// Resources is what a container asks for and may use.
type Resources struct {
	// What the pod is sure to get, such as {cpu: 500m, memory: 1Gi}.
	Requests corev1.ResourceList `json:"requests,omitempty"`
	// The most that the pod may use, such as {memory: 2Gi, nvidia.com/gpu: 1}.
	Limits corev1.ResourceList `json:"limits,omitempty"`
}

// Port is where a server listens.
type Port struct {
	// h2c for a server that speaks HTTP/2 without TLS, as gRPC does. Any other name means HTTP/1.
	Name string `json:"name,omitempty"`

	// The port's number.
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=65535
	// +kubebuilder:validation:XValidation:rule="!(self in [8008, 8012, 8013, 8022, 9090, 9091])",message="8008, 8012, 8013, 8022, 9090 and 9091 are reserved for Knative's proxy: use another, such as 8080"
	ContainerPort int32 `json:"containerPort"`

	// Always TCP.
	// +kubebuilder:validation:Enum=TCP
	Protocol corev1.Protocol `json:"protocol,omitempty"`
}
