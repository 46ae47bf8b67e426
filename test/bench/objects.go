package main

import (
	"context"
	"fmt"
	"time"

	"github.com/go-logr/logr"
	"github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/salver-dev/salver/apis/serving/v1beta1"
	"github.com/salver-dev/salver/test/harness"
)

var modes = []string{"knative", "raw"}

func newClient(config *rest.Config) client.Client {
	log.SetLogger(logr.Discard())
	gomega.RegisterFailHandler(func(message string, _ ...int) { panic(message) })
	return harness.NewClient(config)
}

func meta(namespace, name string) metav1.ObjectMeta {
	return metav1.ObjectMeta{Namespace: namespace, Name: name}
}

func newService(namespace, name, mode string) *v1beta1.InferenceService {
	isvc := &v1beta1.InferenceService{ObjectMeta: meta(namespace, name)}
	isvc.Annotations = map[string]string{v1beta1.ModeAnnotation: mode}
	isvc.Spec.Predictor.XGBoost = &v1beta1.ModelSource{StorageURI: "s3://models/bench/model.ubj"}
	isvc.Spec.Predictor.XGBoost.EnvFrom = []corev1.EnvFromSource{{SecretRef: &corev1.SecretEnvSource{LocalObjectReference: corev1.LocalObjectReference{Name: "s3-credentials"}}}}
	return isvc
}

func isReady(isvc *v1beta1.InferenceService) bool {
	return isvc.Status.ObservedGeneration == isvc.Generation && isvc.Status.IsTrue(v1beta1.ConditionReady)
}

// await returns the seconds until a condition holds.
func await(what string, period time.Duration, holds func() bool) float64 {
	begin := time.Now()
	if err := wait.PollUntilContextTimeout(ctx, period, 15*time.Minute, true, func(context.Context) (bool, error) { return holds(), nil }); err != nil {
		panic(fmt.Errorf("waiting for %s: %w", what, err))
	}
	return time.Since(begin).Seconds()
}
