package cli

import (
	"context"
	"fmt"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/salver-dev/salver/apis/serving/v1beta1"
)

// judgedCandidate returns the hash of the candidate that is being judged or was rejected, or "".
func judgedCandidate(isvc *v1beta1.InferenceService, component string) (string, error) {
	if isvc.Spec.Predictor.Rollout == nil || component != v1beta1.Predictor {
		return "", nil
	}
	if isvc.Status.ObservedGeneration != isvc.Generation {
		return "", fmt.Errorf("the manager has not seen the latest spec of %s, so its candidate is not known yet: try again in a moment", isvc.Name)
	}
	if status := isvc.Status.Components[component]; status.Rollout != nil && status.Template != status.BaselineTemplate {
		return status.Template, nil
	}
	return "", nil
}

func promote(_ context.Context, s *service, isvc *v1beta1.InferenceService) (string, error) {
	c, err := s.pick(isvc)
	if err != nil {
		return "", err
	}
	switch candidate, err := judgedCandidate(isvc, c.Name); {
	case err != nil:
		return "", err
	case candidate != "":
		c.CanaryTrafficPercent = nil
		metav1.SetMetaDataAnnotation(&isvc.ObjectMeta, v1beta1.PromoteAnnotation, candidate)
		return fmt.Sprintf("The candidate %s is promoted once it is ready, whatever the evidence.", candidate), nil
	case c.CanaryTrafficPercent == nil:
		return "", fmt.Errorf("%s has no canaryTrafficPercent on its %s and no candidate that is being judged, so there is nothing to promote", isvc.Name, c.Name)
	}
	c.CanaryTrafficPercent = nil
	return "Removed canaryTrafficPercent.", nil
}

func retryCandidate(_ context.Context, s *service, isvc *v1beta1.InferenceService) (string, error) {
	c, err := s.pick(isvc)
	if err != nil {
		return "", err
	}
	candidate, err := judgedCandidate(isvc, c.Name)
	if err != nil {
		return "", err
	} else if candidate == "" {
		return "", fmt.Errorf("the %s of %s has no candidate that is judged or rejected, so there is nothing to retry", c.Name, isvc.Name)
	}
	metav1.SetMetaDataAnnotation(&isvc.ObjectMeta, v1beta1.RetryAnnotation, candidate+"/"+time.Now().UTC().Format(time.RFC3339Nano))
	return fmt.Sprintf("The candidate %s starts again from the first step.", candidate), nil
}
