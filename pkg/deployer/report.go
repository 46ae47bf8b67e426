package deployer

import (
	"maps"
	"slices"

	"knative.dev/pkg/network"

	"github.com/salver-dev/salver/apis/serving/v1beta1"
)

// Report is the state of a service in one mode. The core makes the status from it.
type Report struct {
	// URL is the external URL, if the mode provides one.
	URL string
	// Components has an entry for each workload, by component.
	Components map[string]ComponentReport
	// Refusal restates applyErr, where the deployer knows better words for it.
	Refusal *Failure
}

// ComponentReport is the state of one workload.
type ComponentReport struct {
	// CandidateReady: the candidate has loaded and could take every request. The core then promotes it.
	CandidateReady bool
	// BaselineReady is the same for the baseline. Only a mode with canaries needs to set it.
	BaselineReady bool
	// UpToDate: requests go where the rollout says, and are answered.
	UpToDate bool
	// Serving: requests are answered, by any template.
	Serving Serving
	// Stopped: no pod runs because none was asked for, and a request would not start one.
	Stopped bool

	// Failure is why it cannot get up to date, as the deployer's objects tell it. The core prefers what
	// the pods tell.
	Failure *Failure
	// Waiting says what it waits for, while it is neither up to date nor failed.
	Waiting string
	// Notes are sentences for the Ready condition, such as why a field has no effect.
	Notes []string

	URL      string
	Replicas int32
	Traffic  []v1beta1.TrafficTarget
}

// Serving says whether requests are answered.
type Serving int

// The values of Serving.
const (
	NotServing Serving = iota
	IsServing
	// ServingAsBefore: routes are being changed, and those in force until then cannot be seen.
	ServingAsBefore
)

// Failure is a cause that someone has to mend.
type Failure struct {
	// Reason is one of the reasons in v1beta1 or contract, or another word in CamelCase.
	Reason string
	// Message must not change while the cause stays the same, or the status would be rewritten for ever.
	Message string
}

func (f *Failure) Error() string { return f.Message }

// ClusterURL returns the URL of a Kubernetes Service on port 80.
func ClusterURL(namespace, name string) string {
	return "http://" + network.GetServiceHostname(name, namespace)
}

// DeadlineExceeded is the failure of pods that did not become ready, for no reason that the deployer
// knows. The core keeps an earlier, more telling cause of the same template in its place.
func DeadlineExceeded() *Failure {
	return &Failure{
		Reason: v1beta1.ReasonProgressDeadlineExceeded,
		Message: "The pods did not become ready in time. If the model is large, raise progressDeadlineSeconds; " +
			"if the server is your own, check its port and readinessProbe.",
	}
}

// EvenTraffic returns the split when requests are spread evenly over pods, given each pod's template.
func EvenTraffic(templates []string) (targets []v1beta1.TrafficTarget) {
	counts := map[string]int{}
	for _, template := range templates {
		counts[template]++
	}
	// Rounding the running total makes the shares add up to 100.
	var pods, given int
	for _, template := range slices.Sorted(maps.Keys(counts)) {
		pods += counts[template]
		share := pods*100/len(templates) - given
		given += share
		targets = append(targets, v1beta1.TrafficTarget{Template: template, Percent: int32(share)})
	}
	return targets
}
