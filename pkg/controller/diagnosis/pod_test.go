package diagnosis_test

import (
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/yaml"

	"github.com/salver-dev/salver/apis/serving/v1beta1"
	"github.com/salver-dev/salver/pkg/controller/diagnosis"
	"github.com/salver-dev/salver/pkg/deployer"
)

func text(failure *deployer.Failure) string {
	if failure == nil {
		return "none"
	}
	return failure.Reason + ": " + failure.Message
}

// test/e2e provokes each cause on a real node. These are the states that are hard to catch there.
func TestPod(t *testing.T) {
	const (
		oom       = "lastState: {terminated: {reason: OOMKilled, exitCode: 137}}"
		restarted = "containerStatuses: [{name: server, state: {running: {startedAt: '2026-01-01T10:00:00Z'}}, " + oom + "}]"
	)
	for status, want := range map[string]string{
		"containerStatuses: [{name: server, state: {waiting: {reason: ContainerCreating}}}]":                                                         "none",
		"containerStatuses: [{name: queue-proxy, " + oom + "}, {name: server}]":                                                                      "none",
		restarted + ", conditions: [{type: Ready, status: 'True'}]":                                                                                  "none",
		restarted + ", conditions: [{type: Ready, status: 'False', lastTransitionTime: '2026-01-02T10:00:00Z'}]":                                     "none",
		restarted + ", conditions: [{type: Ready, status: 'False', lastTransitionTime: '2026-01-01T09:59:58Z'}]":                                     "OutOfMemory: The container ran out of memory at its limit of 1Gi.",
		"containerStatuses: [{name: server, state: {terminated: {exitCode: 2, message: 'token=hunter2'}}}]":                                          "ContainerFailed: The container exited with code 2. Read its log",
		"containerStatuses: [{name: server, lastState: {terminated: {exitCode: 1, message: 'AccessDenied: s3://m: no'}}}]":                           "AccessDenied: s3://m: no",
		"containerStatuses: [{name: server, state: {waiting: {reason: ImagePullBackOff, message: 'x:1: not found'}}}]":                               "ImagePullFailed: The image x:1 cannot be pulled: its registry does not have it.",
		"conditions: [{type: PodScheduled, reason: Unschedulable, message: '0/3 nodes: 3 Insufficient cpu. preemption: no'}]":                        "Unschedulable: No node has room for the requested cpu 64 (0/3 nodes: 3 Insufficient cpu).",
		`conditions: [{type: PodScheduled, reason: Unschedulable, message: '0/1 nodes: persistentvolumeclaim "c" not found. no'}]`:                   `Unschedulable: No node can run the pod (0/1 nodes: persistentvolumeclaim "c" not found). Create the claim`,
		`containerStatuses: [{name: server, state: {waiting: {reason: CreateContainerConfigError, message: "couldn't find key k in Secret ns/s"}}}]`: `MissingReference: The Secret "s" has no key "k".`,
	} {
		pod := &corev1.Pod{}
		spec := "{spec: {containers: [{name: server, image: 'x:1', resources: {requests: {cpu: 64}, limits: {memory: 1Gi}}}]}, status: {"
		if err := yaml.UnmarshalStrict([]byte(spec+status+"}}"), pod); err != nil {
			t.Fatal(err)
		}
		if got := text(diagnosis.Pod(pod)); !strings.HasPrefix(got, want) {
			t.Errorf("%s:\ngot  %s\nwant %s", status, got, want)
		}
	}
}

func TestAMemoryLimitInThousandthsOfAByteIsNamed(t *testing.T) {
	pod := &corev1.Pod{}
	if err := yaml.UnmarshalStrict([]byte("spec: {containers: [{resources: {limits: {memory: 512m}}}]}"), pod); err != nil {
		t.Fatal(err)
	}
	if got := text(diagnosis.Pod(pod)); !strings.HasPrefix(got, "OutOfMemory: No container can start under the memory limit of 512m") {
		t.Error(got)
	}
}

func TestExplainKeepsLogsAndPodNamesOut(t *testing.T) {
	for _, reported := range []deployer.Failure{
		{Reason: v1beta1.ReasonContainerFailed, Message: "panic: hunter2"},
		{Reason: v1beta1.ReasonPodRefused, Message: `pods "m-hunter2" is forbidden: exceeded quota: tight`},
	} {
		if got, _ := diagnosis.Explain(&reported); strings.Contains(text(got), "hunter2") {
			t.Errorf("got %s", text(got))
		}
	}
}
