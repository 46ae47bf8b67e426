package knative

import (
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	servingv1 "knative.dev/serving/pkg/apis/serving/v1"
	"sigs.k8s.io/yaml"

	"github.com/salver-dev/salver/apis/serving/v1beta1"
	"github.com/salver-dev/salver/pkg/workload"
)

func TestScalingAnnotations(t *testing.T) {
	g := NewWithT(t)
	for predictor, want := range map[string]string{
		"":                               "{min-scale: '1', metric: concurrency}",
		"minReplicas: 0, maxReplicas: 5": "{min-scale: '0', max-scale: '5', metric: concurrency}",
		"replicas: 3, maxReplicas: 5":    "{min-scale: '3', max-scale: '3', metric: concurrency}",
		"replicas: 0, maxReplicas: 5":    "{min-scale: '0', max-scale: '5', metric: concurrency}",
		"scaleMetric: rps, scaleTarget: 7, annotations: {@window: 9s}": "{min-scale: '1', metric: rps, target: '7', window: 9s}",
		"annotations: {@min-scale: '2', @metric: rps}":                 "{min-scale: '2', metric: rps}",
		"annotations: {@min-scale: two}":                               "error: autoscaling.knative.dev/min-scale",
		"minReplicas: 1, annotations: {@minScale: '2'}":                "error: spec.predictor.minReplicas",
	} {
		isvc := &v1beta1.InferenceService{}
		g.Expect(yaml.UnmarshalStrict([]byte("{"+strings.ReplaceAll(predictor, "@", "autoscaling.knative.dev/")+"}"), &isvc.Spec.Predictor)).To(Succeed())
		c := &component{Workload: workload.New(isvc)}
		if text, refused := strings.CutPrefix(want, "error: "); refused {
			g.Expect(checkScaling(c.Workload)).To(MatchError(ContainSubstring(text)))
			continue
		}
		g.Expect(checkScaling(c.Workload)).To(Succeed())
		got, err := yaml.Marshal(c.scaling(nil))
		g.Expect(strings.ReplaceAll(string(got), "autoscaling.knative.dev/", ""), err).To(MatchYAML(want), predictor)
	}
}

func TestRetriesBackOffToACap(t *testing.T) {
	g := NewWithT(t)
	start := time.Unix(1e9, 0)
	for attempt, wait := range map[int]time.Duration{0: 10 * time.Second, 2: 40 * time.Second, 5: 5 * time.Minute, 1000: 5 * time.Minute} {
		r := &revision{Revision: &servingv1.Revision{}, attempt: attempt, crashed: true}
		r.CreationTimestamp = metav1.NewTime(start)
		g.Expect(r.retryDue(start.Add(wait - time.Second))).To(BeFalse())
		g.Expect(r.retryDue(start.Add(wait))).To(BeTrue())
		r.pods = 1
		g.Expect(r.retryDue(start.Add(wait))).To(BeFalse(), "the kubelet is still trying")
	}
}

func TestAnOldExitDoesNotFailARevisionWhosePodIsStarting(t *testing.T) {
	g := NewWithT(t)
	r := &revision{Revision: &servingv1.Revision{}, serves: true, attempt: 1}
	r.Status.MarkContainerHealthyFalse(servingv1.ExitCodeReason(1), "long ago")
	g.Expect(r.failure()).NotTo(BeNil())
	r.pods = 1
	g.Expect(r.failure()).To(BeNil())
	g.Expect(r.answers()).To(BeTrue())
}
