package e2e

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/gexec"

	"github.com/salver-dev/salver/apis/serving/v1beta1"
	"github.com/salver-dev/salver/test/toolbox"
)

const nodeIP = "10.99.0.1"

func clientScript(name string, args ...string) []string {
	return append([]string{toolbox.Program(GinkgoT(), "clients", "python"), "-B", filepath.Join(toolbox.Root(GinkgoT()), "test", "clients", name)}, args...)
}

// clientCase writes what the scripts in test/clients take.
func clientCase(m model, revision string) string {
	request, answers := trained()
	var rows struct{ Instances [][]any }
	Expect(json.Unmarshal(request, &rows)).To(Succeed())
	text, err := json.Marshal(map[string]any{
		"instances": rows.Instances, "want": answers[m], "revision": revision,
		"inputs": []any{map[string]any{"name": "input", "datatype": "FP64", "shape": []int{3, 3}, "data": slices.Concat(rows.Instances...)}},
	})
	file := filepath.Join(GinkgoT().TempDir(), "case.json")
	Expect(os.WriteFile(file, text, 0o600), err).To(Succeed())
	return file
}

var _ = Describe("The protocols", func() {
	inEachMode("reach Triton's and KServe's clients, batched, logged and counted", func(mode string) {
		command := clientScript("sink.py", nodeIP)
		sink, err := gexec.Start(exec.Command(command[0], command[1:]...), nil, nil)
		Expect(err).NotTo(HaveOccurred())
		DeferCleanup(func() { sink.Kill().Wait() })
		printed := func() []string { return slices.Collect(strings.Lines(string(sink.Out.Contents()))) }
		Eventually(printed).Should(ConsistOf(HaveSuffix("\n")))

		ns.Serve(mode, modelA.spec(), "batcher: {maxBatchSize: 8}", fmt.Sprintf("logger: {url: 'http://%s:%s'}", nodeIP, strings.TrimSpace(printed()[0])))
		status := ns.Await(v1beta1.ReasonAvailable)
		target := status.Components[v1beta1.Predictor].Traffic[0]
		revision := map[string]string{"knative": target.RevisionName, "raw": target.Template}[mode]
		for _, url := range slices.Compact([]string{status.URL, address()}) {
			Eventually(ask).WithArguments(fresh, url).Should(Equal(modelA))
			run(clientScript("with_triton.py", url, clientCase(modelA, revision))...)
			run(clientScript("with_kserve.py", url, clientCase(modelA, revision))...)
		}

		for kind, data := range map[string]string{"request": "instances", "response": "outputs"} {
			Eventually(printed).Should(ContainElement(And(
				ContainSubstring(`"type": "org.kubeflow.serving.inference.%s"`, kind), ContainSubstring(`"inferenceservicename": "m"`),
				ContainSubstring(`"namespace": %q`, ns.Name), ContainSubstring(`"component": "predictor"`), ContainSubstring(`%q: [`, data))))
		}
		response, err := fresh.Get("http://" + pods()[0].Status.PodIP + ":8080/metrics")
		Expect(err).NotTo(HaveOccurred())
		defer func() { _ = response.Body.Close() }()
		Expect(io.ReadAll(response.Body)).To(MatchRegexp(`salver_requests_total{api="grpc",code="200",model="m",revision=%q} [1-9]`, revision))
	})
})
