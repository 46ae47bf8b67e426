package cli

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/client-go/util/retry"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/salver-dev/salver/apis/serving/v1beta1"
)

const fieldOwner = client.FieldOwner("salver-cli")

// service is one InferenceService on the cluster that kubectl's flags name.
type service struct {
	*cluster
	key client.ObjectKey
	// component is the one that the user named, if any.
	component string
}

// pick returns the component that a rollout command acts on. While another component is rolling out it does not default to
// the predictor, because undo would then roll a healthy predictor back.
func (s *service) pick(isvc *v1beta1.InferenceService) (v1beta1.Component, error) {
	for _, other := range isvc.Spec.Components()[1:] {
		if status := isvc.Status.Components[other.Name]; s.component == "" && status.Template != status.BaselineTemplate {
			return other, fmt.Errorf("the %s of %s is in a rollout: say which component you mean with --component", other.Name, isvc.Name)
		}
	}
	c, ok := isvc.Spec.Component(cmp.Or(strings.ToLower(s.component), v1beta1.Predictor))
	if !ok {
		return c, fmt.Errorf("%s has no component %q", isvc.Name, s.component)
	}
	return c, nil
}

func (s *service) get(ctx context.Context) (*v1beta1.InferenceService, error) {
	isvc := &v1beta1.InferenceService{}
	if err := s.client.Get(ctx, s.key, isvc); err != nil {
		return nil, fmt.Errorf("reading %s: %w", s.key, explain(err))
	}
	return isvc, nil
}

// edit changes the spec as a user would. It starts again if the service changed in the meantime.
func (s *service) edit(ctx context.Context, change func(*v1beta1.InferenceService) error) error {
	return retry.RetryOnConflict(retry.DefaultBackoff, func() error {
		isvc, err := s.get(ctx)
		if err != nil {
			return err
		}
		patch := client.MergeFromWithOptions(isvc.DeepCopy(), client.MergeFromWithOptimisticLock{})
		if err := change(isvc); err != nil {
			return err
		}
		return s.client.Patch(ctx, isvc, patch, fieldOwner)
	})
}

// pods returns the pods of a component, or of the whole service for "".
func (s *service) pods(ctx context.Context, component string) ([]corev1.Pod, error) {
	labels := client.MatchingLabels{v1beta1.ServiceLabel: s.key.Name}
	if component != "" {
		labels[v1beta1.ComponentLabel] = component
	}
	var list corev1.PodList
	err := s.client.List(ctx, &list, client.InNamespace(s.key.Namespace), labels)
	return list.Items, err
}
