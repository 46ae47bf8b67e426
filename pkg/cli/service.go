package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/cli-runtime/pkg/genericclioptions"
	"k8s.io/client-go/util/retry"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/salver-dev/salver/apis/serving/v1beta1"
)

// service is one InferenceService on the cluster that kubectl's flags name.
type service struct {
	client client.WithWatch
	key    client.ObjectKey
	// component is the one that the user named, if any.
	component string
}

// pick does not guess while another component is on its way, as undo would then roll a sound predictor back.
func (s *service) pick(isvc *v1beta1.InferenceService) (v1beta1.Component, error) {
	for _, other := range isvc.Spec.Components()[1:] {
		if status := isvc.Status.Components[other.Name]; s.component == "" && status.Template != status.BaselineTemplate {
			return other, fmt.Errorf("the %s of %s is in a rollout: say which component you mean with --component", other.Name, isvc.Name)
		}
	}
	c, ok := isvc.Spec.Component(cmp.Or(s.component, v1beta1.Predictor))
	if !ok {
		return c, fmt.Errorf("%s has no component %q", isvc.Name, s.component)
	}
	return c, nil
}

// connect takes NAME, or isvc/NAME as kubectl's users write it.
func connect(flags *genericclioptions.ConfigFlags, name string) (*service, error) {
	if kind, rest, ok := strings.Cut(name, "/"); ok {
		switch strings.TrimSuffix(strings.ToLower(kind), "."+v1beta1.GroupVersion.Group) {
		case "isvc", "sisvc", "inferenceservice", "inferenceservices":
			name = rest
		default:
			return nil, fmt.Errorf("%q is not an InferenceService: give NAME or isvc/NAME", name)
		}
	}
	config, err := flags.ToRESTConfig()
	if err != nil {
		return nil, err
	}
	namespace, _, err := flags.ToRawKubeConfigLoader().Namespace()
	if err != nil {
		return nil, err
	}
	scheme := runtime.NewScheme()
	if err := errors.Join(v1beta1.AddToScheme(scheme), appsv1.AddToScheme(scheme)); err != nil {
		return nil, err
	}
	c, err := client.NewWithWatch(config, client.Options{Scheme: scheme})
	return &service{client: c, key: client.ObjectKey{Namespace: namespace, Name: name}}, err
}

func (s *service) get(ctx context.Context) (*v1beta1.InferenceService, error) {
	isvc := &v1beta1.InferenceService{}
	if err := s.client.Get(ctx, s.key, isvc); err != nil {
		return nil, fmt.Errorf("reading %s: %w", s.key, err)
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
		return s.client.Patch(ctx, isvc, patch, client.FieldOwner("salver-cli"))
	})
}
