package knative

import (
	"slices"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"
	netv1alpha1 "knative.dev/networking/pkg/apis/networking/v1alpha1"
	"knative.dev/serving/pkg/apis/autoscaling"
	autoscalingv1alpha1 "knative.dev/serving/pkg/apis/autoscaling/v1alpha1"
	"knative.dev/serving/pkg/apis/serving"
	servingv1 "knative.dev/serving/pkg/apis/serving/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/salver-dev/salver/pkg/deployer"
	"github.com/salver-dev/salver/pkg/workload"
	"github.com/salver-dev/salver/test/standin"
)

// running is a service that has been rolled out, and what exists of it.
type running struct {
	Gomega
	service  deployer.Service
	observed deployer.Observed
}

func start(t *testing.T, timeout *int64) *running {
	template := workload.Template{Hash: "a", TimeoutSeconds: timeout, Spec: corev1.PodSpec{
		Containers: []corev1.Container{{Ports: []corev1.ContainerPort{{}}, ReadinessProbe: &corev1.Probe{}}},
	}}
	r := &running{Gomega: NewWithT(t), service: deployer.Service{Namespace: "team", Name: "m", Workloads: []workload.Workload{{
		Name: "m-predictor", Service: "m", Component: "predictor", Front: true, Rollout: workload.Rollout{Candidate: template},
	}}}}
	r.observed.Objects = standin.Settle(r.plan().Objects)
	r.workload().Baseline = &template
	return r
}

func (r *running) workload() *workload.Workload { return &r.service.Workloads[0] }

func (r *running) plan() deployer.Plan {
	plan, err := Deployer{}.Plan(r.service, r.observed)
	r.Expect(err).NotTo(HaveOccurred())
	return plan
}

func only[T client.Object](objects []client.Object) T {
	return deployer.All[T](deployer.Observed{Objects: objects})[0]
}

func controlledBy(name string, owner client.Object) metav1.ObjectMeta {
	return metav1.ObjectMeta{Name: name, OwnerReferences: []metav1.OwnerReference{{Name: owner.GetName(), UID: owner.GetUID(), Controller: ptr.To(true)}}}
}

func TestNewBoundsGoWhereThisKnativeReadsThem(t *testing.T) {
	for copiesToPods, want := range map[bool]client.Object{true: &autoscalingv1alpha1.PodAutoscaler{}, false: &servingv1.Revision{}} {
		r := start(t, nil)
		revision := only[*servingv1.Revision](r.observed.Objects)
		deployment, autoscaler := &appsv1.Deployment{ObjectMeta: controlledBy("d", revision)}, &autoscalingv1alpha1.PodAutoscaler{ObjectMeta: controlledBy("a", revision)}
		autoscaler.Annotations = scalingOf(revision.Annotations)
		if copiesToPods {
			deployment.Spec.Template.Annotations = autoscaler.Annotations
		}
		r.observed.Objects = append(r.observed.Objects, deployment, autoscaler)
		r.Expect(r.plan().Edits).To(BeEmpty())

		r.workload().Scaling.MaxReplicas = ptr.To[int32](7)
		plan := r.plan()
		r.Expect(plan.Edits).To(ConsistOf(HaveField("To", BeAssignableToTypeOf(want))))
		r.Expect(plan.Edits[0].To.GetAnnotations()).To(HaveKeyWithValue(autoscaling.MaxScaleAnnotationKey, "7"))
		r.Expect(only[*servingv1.Service](plan.Objects).Spec.Template).To(Equal(only[*servingv1.Service](r.observed.Objects).Spec.Template))
	}
}

func TestALongTimeoutIsNotCutShortAndMakesNoRevisionOfAStoredTemplate(t *testing.T) {
	r := start(t, ptr.To[int64](600))
	planned := func() *int64 {
		return only[*servingv1.Service](r.plan().Objects).Spec.Template.Spec.ResponseStartTimeoutSeconds
	}
	r.Expect(planned()).To(HaveValue(BeEquivalentTo(600)))

	// An earlier release left it to Knative's webhook.
	only[*servingv1.Service](r.observed.Objects).Spec.Template.Spec.ResponseStartTimeoutSeconds = ptr.To[int64](300)
	r.Expect(planned()).To(BeNil())
	r.workload().Candidate.Hash = "b"
	r.Expect(planned()).To(HaveValue(BeEquivalentTo(600)))
}

func TestAnnotationsForTheRouterReachBothRoutesAndNoPod(t *testing.T) {
	r := start(t, nil)
	wanted := map[string]string{
		"serving.knative.openshift.io/enablePassthrough": "true", "haproxy.router.openshift.io/timeout": "10m", "networking.knative.dev/http-protocol": "redirected",
	}
	r.service.Annotations = map[string]string{"argocd.argoproj.io/tracking-id": "x", "networking.knative.dev/visibility": "cluster-local"}
	for key, value := range wanted {
		r.service.Annotations[key] = value
	}
	objects := r.plan().Objects
	route, ksvc := only[*servingv1.Route](objects), only[*servingv1.Service](objects)
	delete(route.Annotations, sourceAnnotation)
	r.Expect(route.Annotations).To(Equal(wanted))
	r.Expect(ksvc.Annotations).To(Equal(wanted))
	r.Expect(ksvc.Spec.Template).To(Equal(only[*servingv1.Service](r.observed.Objects).Spec.Template))
}

func TestAPodThatWaitsForANodeDoesNotFailItsRevision(t *testing.T) {
	g := NewWithT(t)
	r := &revision{Revision: &servingv1.Revision{}, pods: 1, delayed: true}
	r.Status.MarkResourcesAvailableFalse(corev1.PodReasonUnschedulable, "no room")
	g.Expect(r.failure()).To(BeNil())
	g.Expect(r.answers()).To(BeFalse())
	r.delayed = false // it has found a node, and Knative has not looked again
	g.Expect(r.failure()).To(BeNil())
	r.pods = 0
	g.Expect(r.failure()).To(Equal(deployer.DeadlineExceeded()))
}

func TestTheIngressOutlivesTheRouteAndReturnsToTheNext(t *testing.T) {
	r := start(t, nil)
	isvc := &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Name: "m", UID: "isvc"}}
	route := &servingv1.Route{ObjectMeta: controlledBy("m", isvc)}
	route.UID = "route"
	ingress := &netv1alpha1.Ingress{ObjectMeta: controlledBy("m", route), Spec: netv1alpha1.IngressSpec{Rules: []netv1alpha1.IngressRule{
		{Hosts: []string{"m.team.svc"}, Visibility: netv1alpha1.IngressVisibilityClusterLocal},
		{Hosts: []string{"m.example.test"}, Visibility: netv1alpha1.IngressVisibilityExternalIP},
	}}}
	r.observed.Objects = append(r.observed.Objects, ingress)
	forward := func(loaded bool) {
		edits := Deployer{}.Forward(r.service, r.observed, loaded)
		r.Expect(edits).To(HaveLen(1))
		*ingress = *edits[0].To.(*netv1alpha1.Ingress)
	}

	before := r.observed.Objects
	r.observed.Objects = append(slices.Clone(before), route)
	forward(false)
	r.Expect(ingress.OwnerReferences).To(Equal([]metav1.OwnerReference{{Name: "m", UID: "isvc"}}))
	r.Expect(ingress.Spec.Rules).To(HaveLen(2))
	r.observed.Objects = before
	forward(true)
	r.Expect(Deployer{}.Forward(r.service, r.observed, true)).To(BeEmpty())
	r.Expect(ingress.Spec.Rules).To(ConsistOf(HaveField("Hosts", ConsistOf("m.team.svc"))))
	r.Expect(ingress.Spec.Rules[0].HTTP.Paths[0].Splits).To(ConsistOf(HaveField("ServiceName", "m")))

	r.observed.Objects = append(r.observed.Objects, route)
	r.Expect(r.plan().Edits).To(ConsistOf(HaveField("To", Satisfy(func(o client.Object) bool { return metav1.IsControlledBy(o, route) }))))
}

func TestANewRevisionWaitsForTheNodesToLearnItsService(t *testing.T) {
	r := start(t, nil)
	ksvc := only[*servingv1.Service](r.observed.Objects)
	r.workload().Candidate.Hash = "b"
	ksvc.Spec = only[*servingv1.Service](r.plan().Objects).Spec
	r.observed.Objects = standin.Settle(r.observed.Objects)
	r.observed.Now = time.Unix(1e9, 0)
	deployer.Find[*servingv1.Revision](r.observed, "m-predictor-00002").Status.Conditions[0].LastTransitionTime.Inner.Time = r.observed.Now
	candidateReady := func() bool {
		return Deployer{}.Report(r.service, r.observed, nil).Components["predictor"].CandidateReady
	}

	r.Expect(candidateReady()).To(BeFalse())
	r.observed.Now = r.observed.Now.Add(r.plan().RecheckAfter)
	r.Expect(candidateReady()).To(BeTrue())
}

func TestAnOldRevisionIsKeptWhileARequestWakesIt(t *testing.T) {
	r := start(t, nil)
	r.workload().Candidate.Hash = "b"
	r.observed.Objects = standin.Settle(append(r.plan().Objects, only[*servingv1.Revision](r.observed.Objects)))
	r.workload().Baseline = &r.workload().Candidate
	r.observed.Objects = standin.Settle(append(r.plan().Objects,
		deployer.Find[*servingv1.Revision](r.observed, "m-predictor-00001"), deployer.Find[*servingv1.Revision](r.observed, "m-predictor-00002")))
	r.observed.Now = time.Now().Add(time.Hour)
	old := deployer.Find[*servingv1.Revision](r.observed, "m-predictor-00001")
	old.Status.DesiredReplicas, old.Status.ActualReplicas = ptr.To[int32](1), ptr.To[int32](0)
	r.Expect(r.plan().Edits).To(BeEmpty())

	old.Status.ActualReplicas = ptr.To[int32](1)
	r.Expect(r.plan().Edits).To(ConsistOf(HaveField("To", And(
		HaveField("Name", old.Name), HaveField("Annotations", Not(HaveKey(serving.RevisionPreservedAnnotationKey)))))))
}

func TestAServiceMadeClusterLocalWaitsForBothRoutesToLeaveTheIngress(t *testing.T) {
	r := start(t, nil)
	settled := func() []client.Object {
		return standin.Settle(append(r.plan().Objects, only[*servingv1.Revision](r.observed.Objects)))
	}
	upToDate := func(objects ...client.Object) bool {
		return Deployer{}.Report(r.service, deployer.Observed{Objects: objects, Now: time.Now()}, nil).Components["predictor"].UpToDate
	}
	external := settled()
	r.Expect(upToDate(external...)).To(BeTrue())

	r.service.Labels = map[string]string{visibilityLabel: serving.VisibilityClusterLocal}
	local := settled()
	revision := only[*servingv1.Revision](local)
	r.Expect(upToDate(revision, only[*servingv1.Service](external), only[*servingv1.Route](local))).To(BeFalse())
	r.Expect(upToDate(revision, only[*servingv1.Service](local), only[*servingv1.Route](external))).To(BeFalse())
	r.Expect(upToDate(revision, only[*servingv1.Service](local), only[*servingv1.Route](local))).To(BeTrue())
}
