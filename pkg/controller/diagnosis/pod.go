// Package diagnosis says why pods fail, in words that a data scientist can act on. It knows nothing of
// modes. Its messages name no pod and no time, so that one cause always reads the same.
package diagnosis

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/salver-dev/salver/apis/serving/v1beta1"
	"github.com/salver-dev/salver/pkg/contract"
	"github.com/salver-dev/salver/pkg/deployer"
)

// Pod returns why a pod is not ready, or nil if it is ready or only starting.
func Pod(pod *corev1.Pod) *deployer.Failure {
	if condition(pod, corev1.PodReady).Status == corev1.ConditionTrue {
		return OnProbation(pod, time.Now())
	}
	if eviction := Evicted(pod); eviction != nil {
		return &eviction.Failure
	}
	if condition(pod, corev1.PodScheduled).Reason == corev1.PodReasonUnschedulable {
		return unschedulable(pod)
	}
	container, status := Server(pod), ServerStatus(pod)
	// Under such a limit the pod's sandbox never starts, which only its events tell.
	if limit := container.Resources.Limits.Memory(); limit.Sign() > 0 && limit.CmpInt64(1<<20) < 0 {
		return failure(v1beta1.ReasonOutOfMemory, "No container can start under the memory limit of %s, which is less than 1Mi. "+
			"Write resources.limits.memory as 512Mi or 2Gi: m means thousandths of a byte.", limit)
	}
	return cmp.Or(waiting(container, status.State.Waiting), exited(container, lastExit(pod, &status)))
}

// IsReady reports whether a pod takes requests.
func IsReady(pod *corev1.Pod) bool {
	return condition(pod, corev1.PodReady).Status == corev1.ConditionTrue && Pod(pod) == nil
}

// ReadinessChanged returns when a pod last turned ready or stopped being so, or else when it was made.
func ReadinessChanged(pod *corev1.Pod) time.Time {
	if changed := condition(pod, corev1.PodReady).LastTransitionTime; !changed.IsZero() {
		return changed.Time
	}
	return pod.CreationTimestamp.Time
}

// Probation is how long a restarted container must run before its pod's readiness counts. Behind Knative's
// proxy it has no probe of its own, and so is ready for the moment that it takes to crash again.
const Probation = 3 * time.Second

// OnProbation returns how a ready pod's container last ended, if it has run for less than Probation since.
func OnProbation(pod *corev1.Pod, now time.Time) *deployer.Failure {
	container, status := Server(pod), ServerStatus(pod)
	if running := status.State.Running; running == nil || now.Sub(running.StartedAt.Time).Abs() >= Probation ||
		container.ReadinessProbe != nil || condition(pod, corev1.PodReady).Status != corev1.ConditionTrue {
		return nil
	}
	return exited(container, status.LastTerminationState.Terminated)
}

func condition(pod *corev1.Pod, conditionType corev1.PodConditionType) corev1.PodCondition {
	for _, c := range pod.Status.Conditions {
		if c.Type == conditionType {
			return c
		}
	}
	return corev1.PodCondition{}
}

func failure(reason, format string, args ...any) *deployer.Failure {
	return &deployer.Failure{Reason: reason, Message: fmt.Sprintf(format, args...)}
}

func waiting(container *corev1.Container, state *corev1.ContainerStateWaiting) *deployer.Failure {
	if state == nil {
		return nil
	}
	switch state.Reason {
	case "ErrImagePull", "ImagePullBackOff", "InvalidImageName", "ErrImageNeverPull":
		// The kubelet's own words alternate between two forms, and carry port numbers.
		return failure(v1beta1.ReasonImagePullFailed, "The image %s cannot be pulled%s. Check its name and tag, and imagePullSecrets.",
			container.Image, pullCause(state))
	case "CreateContainerConfigError", "CreateContainerError":
		if missing := missingReference(state.Message); missing != nil {
			return missing
		}
		cause, _, _ := strings.Cut(state.Message, " (pod: ")
		return failure(v1beta1.ReasonContainerFailed, "The container cannot be created: %s.", cause)
	}
	return nil
}

func pullCause(state *corev1.ContainerStateWaiting) string {
	for _, cause := range []struct{ text, words string }{
		{"InvalidImageName", "its name is not valid"},
		{"ErrImageNeverPull", "it is not on the node, and imagePullPolicy is Never"},
		{"failed to do request", "its registry cannot be reached"},
		{"not found", "its registry does not have it"},
		{"denied", "its registry refuses access"},
		{"401 Unauthorized", "its registry refuses access"},
		{"403 Forbidden", "its registry refuses access"},
	} {
		if strings.Contains(state.Reason+state.Message, cause.text) {
			return ": " + cause.words
		}
	}
	return ""
}

// lastExit returns how the container last ended, unless the pod has been ready since.
func lastExit(pod *corev1.Pod, status *corev1.ContainerStatus) *corev1.ContainerStateTerminated {
	if status.State.Terminated != nil {
		return status.State.Terminated
	}
	// These times are whole seconds, and the pod turns unready about when the container restarts.
	const margin = 2 * time.Second
	if running := status.State.Running; running != nil &&
		condition(pod, corev1.PodReady).LastTransitionTime.After(running.StartedAt.Add(margin)) {
		return nil
	}
	return status.LastTerminationState.Terminated
}

func exited(container *corev1.Container, state *corev1.ContainerStateTerminated) *deployer.Failure {
	if state == nil {
		return nil
	}
	if told := fromContainer(state.Message); told != nil {
		return told
	}
	// With very little memory it is the container runtime that is killed, before the server starts.
	if state.Reason == "OOMKilled" || (state.Reason == "StartError" && strings.Contains(state.Message, "memory limit too low")) {
		if limit, ok := container.Resources.Limits[corev1.ResourceMemory]; ok {
			return failure(v1beta1.ReasonOutOfMemory, "The container ran out of memory at its limit of %s. Raise resources.limits.memory.", &limit)
		}
		return failure(v1beta1.ReasonOutOfMemory, "The container has no memory limit, and its node ran out of memory. Raise resources.requests.memory.")
	}
	if state.Reason == "StartError" {
		return failure(v1beta1.ReasonContainerFailed, "The container cannot be started: %s.", state.Message)
	}
	// Any other message may be the end of the container's log, which can hold secrets.
	return failure(v1beta1.ReasonContainerFailed, "The container exited with code %d. %s", state.ExitCode, readLog)
}

const readLog = "Read its log with kubectl logs --previous."

// remedies say what to change in the spec. The container cannot say that, as it does not know the spec.
var remedies = map[contract.Reason]string{
	contract.ModelNotFound:  ". Correct storageUri, or upload the model.",
	contract.AccessDenied:   ". Check the credentials, which come from env and envFrom, else from the Secret that storageSecretName names, else from the ServiceAccount's.",
	contract.DownloadFailed: ". Check the store's address, and that pods can reach it.",
}

func fromContainer(terminationMessage string) *deployer.Failure {
	if told, ok := contract.ParseFailure(terminationMessage); ok {
		return &deployer.Failure{Reason: string(told.Reason), Message: told.Message + remedies[told.Reason]}
	}
	return nil
}
