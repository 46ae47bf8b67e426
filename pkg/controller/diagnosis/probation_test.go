package diagnosis_test

import (
	"testing"
	"time"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/salver-dev/salver/pkg/controller/diagnosis"
)

func TestARestartedContainerWithNoProbeIsNotTrustedAtOnce(t *testing.T) {
	g, started := NewWithT(t), time.Unix(1000, 0)
	pod := &corev1.Pod{Spec: corev1.PodSpec{Containers: []corev1.Container{{}}}, Status: corev1.PodStatus{
		Conditions:        []corev1.PodCondition{{Type: corev1.PodReady, Status: corev1.ConditionTrue}},
		ContainerStatuses: []corev1.ContainerStatus{{State: corev1.ContainerState{Running: &corev1.ContainerStateRunning{StartedAt: metav1.NewTime(started)}}}},
	}}
	g.Expect(diagnosis.OnProbation(pod, started)).To(BeNil())
	pod.Status.ContainerStatuses[0].LastTerminationState.Terminated = &corev1.ContainerStateTerminated{ExitCode: 1}
	g.Expect(diagnosis.OnProbation(pod, started.Add(time.Second))).To(HaveField("Message", ContainSubstring("code 1")))
	g.Expect(diagnosis.OnProbation(pod, started.Add(diagnosis.Probation))).To(BeNil())
	g.Expect(diagnosis.IsReady(pod)).To(BeTrue())

	pod.Status.ContainerStatuses[0].State.Running.StartedAt = metav1.Now()
	g.Expect(diagnosis.IsReady(pod)).To(BeFalse())
	g.Expect(diagnosis.Pod(pod)).To(HaveField("Message", ContainSubstring("code 1")))
}
