package integration

import (
	"fmt"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"

	"github.com/salver-dev/salver/apis/serving/v1beta1"
	"github.com/salver-dev/salver/test/harness"
)

func graph(nodes ...string) string { return "graph: {nodes: [" + strings.Join(nodes, ", ") + "]}" }

func leaf(name, format string) string {
	return fmt.Sprintf("{name: %s, model: {modelFormat: {name: %s}, storageUri: %q}}", name, format, uri(name))
}

const meanOfTwo = "{name: blend, ensemble: {of: [a, b], combine: mean}}"

var _ = Describe("A graph", func() {
	DescribeTable("is refused at kubectl apply", func(want string, nodes ...string) {
		expectRefused(harness.Manifest("m", "", graph(nodes...)), MatchRegexp(want))
	},
		Entry("with two nodes of one name", "two nodes have the name a", meanOfTwo, leaf("a", "xgboost"), leaf("a", "xgboost")),
		Entry("with an unknown node", "the node blend names one that does not exist", meanOfTwo, leaf("a", "xgboost")),
		Entry("with a node that nothing names", "nothing leads to the node b", leaf("a", "xgboost"), leaf("b", "xgboost")),
		Entry("with a way back to the entry", "cycle", "{name: a, sequence: [b]}", "{name: b, sequence: [a]}"),
		Entry("with a node that names itself", `nodes\[1\].*cycle`, "{name: a, sequence: [b]}", "{name: b, sequence: [b]}"),
		Entry("with a node of two kinds", `nodes\[0\].*exactly one of`, "{name: a, service: {name: s}, sequence: [b]}", leaf("b", "xgboost")),
		Entry("with too few weights", `nodes\[0\].ensemble.weights`, "{name: e, ensemble: {of: [a, b], combine: mean, weights: [1]}}", leaf("a", "xgboost"), leaf("b", "xgboost")),
		Entry("with too many nodes", "at most 32", strings.Repeat(leaf("a", "xgboost")+",", 32)+leaf("a", "xgboost")),
	)

	It("with a longer cycle is refused with its path, and what served keeps serving", func() {
		serveReady("raw", model("a"))
		cycle := harness.Manifest("m", "raw", graph("{name: a, sequence: [b]}", "{name: b, sequence: [c]}", "{name: c, service: {name: s}, fallback: b}"))
		const cause = "spec.predictor.graph.nodes[2].fallback: the nodes form a cycle: b -> c -> b"
		ns.ApplyYAML(cycle)
		ns.Await(v1beta1.ReasonInvalidSpec, cause)
		Expect(ns.IsServing()).To(BeTrue())
		out, err := execute(cycle, "validate", "-f", "-")
		Expect(err).To(HaveOccurred())
		Expect(out).To(ContainSubstring("b -> c -> b"))
		Expect(salver("describe m")).To(ContainSubstring("fallback → b  (as above)"))
	})

	It("has salver validate point at a case that YAML would change", func() {
		out, err := execute(harness.Manifest("m", "", graph(`{name: e, switch: {column: id, cases: {007: a, "NO": a}}}`, leaf("a", "xgboost"))), "validate", "-f", "-")
		Expect(err).To(HaveOccurred())
		Expect(out).To(And(ContainSubstring(`write "007"`), Not(ContainSubstring(`write "NO"`))))
	})

	It("runs in the smallest runtime that has all its formats", func() {
		for format, runtime := range map[string]string{"lightgbm": "salver-trees", "ONNX": "salver-onnx", "sklearn": "salver-python", "pytorch": "salver-python"} {
			serveReady("raw", graph(meanOfTwo, leaf("a", "xgboost"), leaf("b", format)))
			Expect(ns.Status().Components[v1beta1.Predictor].Runtime).To(Equal(runtime))
		}
		ns.Serve("raw", graph(meanOfTwo, leaf("a", "onnx"), leaf("b", "pmml")))
		ns.Await(v1beta1.ReasonNoRuntime, "lacks", "pmml", "service node")
	})

	It("has the key of a service only by reference", func() {
		ns.ApplyYAML("{apiVersion: v1, kind: Secret, metadata: {name: keys}, stringData: {m: test-only}}")
		serveReady("raw", graph("{name: a, service: {name: other, keySecretRef: {name: keys, key: m}}}"))
		Expect(ns.Deployment().Spec.Template.Spec.Containers[0].Env).To(ContainElement(Satisfy(func(v corev1.EnvVar) bool {
			return v.Name == "SALVER_GRAPH_KEY_0" && v.ValueFrom.SecretKeyRef.Name == "keys"
		})))
	})

	inEachMode("is a revision that describe draws and undo brings back", func(mode string) {
		serveReady(mode, graph("{name: entry, switch: {column: country, cases: {DE: a, AT: a}, default: blend}}", meanOfTwo, leaf("a", "xgboost"), leaf("b", "lightgbm")))
		_, err := salver("deploy m " + uri("c") + " --format xgboost")
		Expect(err).To(MatchError(ContainSubstring("is a graph")))
		serveReady(mode, model("a"))
		Expect(rollout("history")).To(MatchRegexp(`\n1 .* graph of 4 nodes`))
		Expect(rollout("undo")).To(ContainSubstring("revision 1"))
		Expect(salver("describe m")).To(ContainSubstring(`
Graph:
  entry  switch on "country"
  ├─ "AT", "DE" → a  xgboost  s3://models/a
  └─ default → blend  mean
     ├─ a  (as above)
     └─ b  lightgbm  s3://models/b
`))
	})
})
