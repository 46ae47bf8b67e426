// Package deployer is the interface between Salver's core and a way of running workloads. A deployer
// holds no client: it turns values into values. docs/design/deployers.md shows how to write one.
package deployer

import (
	"errors"
	"reflect"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/validation"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/salver-dev/salver/apis/serving/v1beta1"
	"github.com/salver-dev/salver/pkg/workload"
)

// Deployer runs workloads in one mode. Its methods are called from several goroutines, and must not
// change their arguments.
type Deployer interface {
	// Describe says what the deployer is. The answer never changes.
	Describe() Description
	// Plan returns what should exist. An error refuses the spec, and names the field and the way out.
	Plan(service Service, observed Observed) (Plan, error)
	// Report says what does exist. applyErr is why the last plan could not be applied, or nil.
	// A workload's Candidate is empty if its spec could not be resolved.
	Report(service Service, observed Observed, applyErr error) Report
}

// Forwarder is a Deployer that can keep open connections working when a service switches to another mode.
type Forwarder interface {
	// Forward returns the edits to make as the mode is left. It is called before the objects of its Address
	// kind go, and again with loaded set, when the nodes know the new address and the rest is about to go.
	Forward(service Service, observed Observed, loaded bool) []Edit
}

// Heir is a Deployer that can use the old mode's address until its own works, when a service switches to it.
type Heir interface {
	// Inherit returns a changed copy of one of the old mode's Address objects, with a new owner, or nil to have it
	// deleted. The deployer's own Address objects exist by then.
	Inherit(observed Observed, address client.Object) client.Object
}

// Description is a deployer's name, kinds and abilities.
type Description struct {
	// Mode is the value of the serving.mode annotation that selects the deployer, in lower case.
	Mode string
	// Requires names what must be installed for its kinds to exist, such as "Knative Serving".
	Requires string
	// AddToScheme registers its kinds, if they are not built into Kubernetes.
	AddToScheme func(*runtime.Scheme) error

	// Owns has an empty object of each kind that Plan returns.
	Owns []client.Object
	// MayOwn has more such kinds, which the mode can run without. They are applied while the manager can list them.
	MayOwn []client.Object
	// Observes has an empty object of each kind that others make from those, with the pods' labels.
	Observes []client.Object
	// MayObserve has more such kinds, which the mode can run without. They are observed while the manager can list them.
	MayObserve []client.Object
	// Address is the kind in Owns that holds the service's host name. Deleting those objects frees the
	// name for another mode, and must leave the pods running.
	Address client.Object

	Capabilities
}

// Check reports what is wrong with a description.
func (d Description) Check() error {
	if len(validation.IsDNS1123Label(d.Mode)) > 0 {
		return errors.New("the mode must be a word of a-z, 0-9 and '-'")
	}
	if !slices.ContainsFunc(d.Owns, func(kind client.Object) bool { return reflect.TypeOf(kind) == reflect.TypeOf(d.Address) }) {
		return errors.New("the Address kind must be one of the kinds in Owns")
	}
	return nil
}

// Capabilities are what a mode can honour. The core refuses a spec that asks for more.
type Capabilities struct {
	// Canary: it can split requests between two templates.
	Canary bool
	// ScaleToZero: it can wake a service that has no pods.
	ScaleToZero bool
	// Proxy: it stands in the path of requests, and so can enforce containerConcurrency, and timeout
	// for any server.
	Proxy bool
	// AutoscalingAnnotations: it honours the autoscaling.knative.dev annotations.
	AutoscalingAnnotations bool
	// Metrics are the values of scaleMetric that it can scale on.
	Metrics []v1beta1.ScaleMetric
}

// Service is an InferenceService, as a deployer is asked to run it.
type Service struct {
	Namespace, Name string
	// Labels and Annotations are the InferenceService's own.
	Labels, Annotations map[string]string
	Workloads           []workload.Workload
	// Standby is true while another mode holds the service's host names. The deployer brings its pods
	// up, but plans no object of its Address kind.
	Standby bool
}

// Plan is what a deployer wants done.
type Plan struct {
	// Objects are applied in order, server-side. The core adds the owner reference, and deletes the
	// deployer's objects that are not listed. It leaves spec.replicas to a HorizontalPodAutoscaler that
	// aims at the object.
	Objects []client.Object
	// Edits change objects of the kinds that the deployer only observes.
	Edits []Edit
	// RecheckAfter, unless it is 0, asks for another pass by then even if nothing changes.
	RecheckAfter time.Duration
}

// Edit changes an observed object.
type Edit struct {
	// From is the object as it was observed.
	From client.Object
	// To is a changed copy, or nil to delete the object.
	To client.Object
}
