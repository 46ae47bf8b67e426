package controller

import (
	"context"
	"fmt"
	"slices"

	autoscalingv2 "k8s.io/api/autoscaling/v2"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/salver-dev/salver/pkg/controller/apply"
	"github.com/salver-dev/salver/pkg/deployer"
)

// scalerOf finds out whether an autoscaler drives a planned object. One of ours that the plan has
// dropped does not count, as it is about to go.
func (p *pass) scalerOf(ctx context.Context, object client.Object, plan deployer.Plan) (apply.Scaler, error) {
	gvk, err := p.client.GroupVersionKindFor(object)
	if err != nil {
		return apply.NoScaler, err
	}
	target := gvk.Kind + "/" + object.GetName()

	var autoscalers autoscalingv2.HorizontalPodAutoscalerList
	if err := p.client.List(ctx, &autoscalers, client.InNamespace(p.isvc.Namespace), client.MatchingFields{targetIndex: target}); err != nil {
		return apply.NoScaler, err
	}
	var external []string
	for _, hpa := range autoscalers.Items {
		if !metav1.IsControlledBy(&hpa, p.isvc) {
			external = append(external, hpa.Name)
		}
	}
	if len(external) > 0 {
		p.externalScaler = fmt.Sprintf("The HorizontalPodAutoscaler %s drives the %s %s, so this spec does not decide the number of pods. "+
			"Delete it, or aim it at the InferenceService.", slices.Min(external), gvk.Kind, object.GetName())
		return apply.ExternalScaler, nil
	}
	if slices.ContainsFunc(plan.Objects, func(planned client.Object) bool { return slices.Contains(scaleTarget(planned), target) }) {
		return apply.OwnScaler, nil
	}
	return apply.NoScaler, nil
}

// scaleTarget returns "Kind/name" of what an autoscaler aims at, and nothing for any other object.
func scaleTarget(object client.Object) []string {
	if hpa, ok := object.(*autoscalingv2.HorizontalPodAutoscaler); ok {
		return []string{hpa.Spec.ScaleTargetRef.Kind + "/" + hpa.Spec.ScaleTargetRef.Name}
	}
	return nil
}
