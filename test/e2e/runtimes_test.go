package e2e

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/salver-dev/salver/apis/serving/v1beta1"
)

var _ = DescribeTable("A runtime gives its library's answers from one container, within its CPU limit", func(mode string, m model, runtime, logged string) {
	ns.Serve(mode, m.with("runtimeVersion: local, resources: {requests: {cpu: 10m}, limits: {cpu: 1}}"))
	Expect(ns.Await(v1beta1.ReasonAvailable).Components[v1beta1.Predictor].Runtime).To(Equal(runtime))
	expectOnly(address(), m)
	pod := pods()[0]
	Expect(pod.Spec.InitContainers).To(BeEmpty())
	Expect(pod.Spec.Containers[1:]).To(HaveLen(map[string]int{"knative": 1}[mode]))
	Expect(kubectl("logs", pod.Name)).To(ContainSubstring(logged))
},
	Entry("ONNX on Knative", "knative", modelONNX, "salver-onnx", `"threads":1`),
	Entry("a Pipeline on Knative", "knative", modelPipeline, "salver-python", `"workers":1`),
	Entry("a converted forest in raw mode", "raw", modelForest, "salver-python", "serving on the native engine"),
	Entry("your own class with requirements in raw mode", "raw", modelOwn, "salver-python", "factor==1"),
)
