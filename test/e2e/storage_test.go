package e2e

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/salver-dev/salver/apis/serving/v1beta1"
	"github.com/salver-dev/salver/test/toolbox"
)

// pack runs salver package, and returns the image in the cluster's registry.
func pack(base, name string, flags ...string) string {
	GinkgoHelper()
	tag := nodeIP + ":5000/" + ns.Name + "/" + name + ":v1"
	path := "PATH=" + filepath.Dir(toolbox.Program(GinkgoT(), "python", "uv")) + ":" + os.Getenv("PATH")
	run(append([]string{"env", path, "UV_OFFLINE=1", "salver", "package", "--base", base, "--tag", tag}, flags...)...)
	return tag
}

func ours(name string) string { return filepath.Join(built, "..", "salver", "salver-"+name+".tar") }
func (m model) dir() string   { return filepath.Join(built, "models", m.path) }

// claim makes one called "models", which holds every model.
func claim() {
	ns.ApplyYAML(fmt.Sprintf(`{apiVersion: v1, kind: PersistentVolume, metadata: {name: %s},
		spec: {capacity: {storage: 1Gi}, accessModes: [ReadOnlyMany], hostPath: {path: %q}}}`, ns.Name, filepath.Join(built, "models")))
	DeferCleanup(kubectl, "delete", "pv", ns.Name, "--wait=false")
	ns.ApplyYAML(fmt.Sprintf(`{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: models},
		spec: {volumeName: %s, accessModes: [ReadOnlyMany], resources: {requests: {storage: 1Gi}}}}`, ns.Name))
	kubectl("wait", "pvc/models", "--for=jsonpath={.status.phase}=Bound", "--timeout=1m")
}

var _ = Describe("A model", func() {
	It("comes from S3 with a Secret of KServe's kind, as an archive", func() {
		archive := filepath.Join(GinkgoT().TempDir(), "model.tar.gz")
		run("tar", "-czf", archive, "-C", modelA.dir(), ".")
		run("mc", "cp", "--quiet", archive, inStore(privateURI())+"/")
		ns.ApplyYAML(fmt.Sprintf(`{apiVersion: v1, kind: Secret, metadata: {name: kserve, annotations: {serving.kserve.io/s3-endpoint: "%s:9000",
			serving.kserve.io/s3-usehttps: "0"}}, stringData: {AWS_ACCESS_KEY_ID: %s, AWS_SECRET_ACCESS_KEY: %s}}`,
			nodeIP, os.Getenv("AWS_ACCESS_KEY_ID"), os.Getenv("AWS_SECRET_ACCESS_KEY")))
		ns.ApplyYAML(`{apiVersion: v1, kind: ServiceAccount, metadata: {name: reader}, secrets: [{name: kserve}]}`)
		ns.Serve("knative", "serviceAccountName: reader", fmt.Sprintf("xgboost: {storageUri: %s/model.tar.gz, %s, env: [{name: AWS_EC2_METADATA_DISABLED, value: 'true'}]}", privateURI(), small))
		ns.Await(v1beta1.ReasonAvailable)
		expectOnly(address(), modelA)
		Expect(kubectl("get", "pod,ksvc,isvc,controllerrevision,events", "-o", "yaml")).NotTo(ContainSubstring(os.Getenv("AWS_SECRET_ACCESS_KEY")))
	})

	It("comes from a claim, and a wrong path in it is named", func() {
		claim()
		ns.Serve("raw", modelB.at("pvc://models/"+modelB.path))
		ns.Await(v1beta1.ReasonAvailable)
		ns.Serve("raw", modelB.at("pvc://models/absent"))
		ns.Await("ModelNotFound", "pvc://models/absent")
		expectOnly(address(), modelB)
	})

	It("comes from a registry, or is baked into the runtime's image", func() {
		baked := pack(ours("trees"), "spend", "--model", modelC.dir())
		ns.Serve("knative", modelC.at("oci://"+baked))
		ns.Await(v1beta1.ReasonAvailable)
		expectOnly(address(), modelC)
		ns.Serve("knative", "lightgbm: {storageUri: /models, image: '"+baked+"', "+small+"}")
		ns.Await(v1beta1.ReasonAvailable)
		expectOnly(address(), modelC)
	})

	It("finds its requirements baked in, and installs nothing", func() {
		baked := pack(ours("python"), "factor", "--requirements", filepath.Join(modelOwn.dir(), "requirements.txt"))
		ns.Serve("raw", modelOwn.with(small+", args: [--workers=1], image: '"+baked+"'"))
		ns.Await(v1beta1.ReasonAvailable)
		expectOnly(address(), modelOwn)
		Expect(kubectl("logs", pods()[0].Name)).To(ContainSubstring("the image has the packages"))
	})
})

var _ = Describe("MLServer", func() {
	It("serves from S3 behind the launcher, and from a claim unchanged", func() {
		request, answers := trained()
		var rows struct{ Instances [][]any }
		Expect(json.Unmarshal(request, &rows)).To(Succeed())
		infer, _ := json.Marshal(map[string]any{"inputs": []any{
			map[string]any{"name": "x", "datatype": "FP64", "shape": []int{3, 3}, "data": slices.Concat(rows.Instances...)},
		}})
		expectAnswer := func(g Gomega) {
			code, text, err := post(fresh, address()+"/v2/models/m/infer", infer)
			var answer struct{ Outputs []struct{ Data []float64 } }
			g.Expect(code, err).To(Equal(200), "%s", text)
			g.Expect(json.Unmarshal(text, &answer)).To(Succeed())
			g.Expect(answer.Outputs[0].Data[0]).To(BeNumerically("~", answers[modelPipeline][0], 1e-9))
		}
		serve := func(mode, uri, image string, more ...string) {
			ns.ServeWith(mode, fmt.Sprintf("sklearn: {runtime: mlserver, storageUri: %q, image: %q, %s}", uri, image, small), more...)
		}
		useAccount()
		kubectl("apply", "-f", filepath.Join(toolbox.Root(GinkgoT()), "config", "runtimes", "others", "mlserver.yaml"))
		packaged := pack(filepath.Join(built, "mlserver.tar"), "mlserver")

		serve("knative", "s3://models/e2e/absent", packaged)
		ns.Await("ModelNotFound", "s3://models/e2e/absent")
		serve("knative", modelPipeline.uri(), packaged)
		Expect(ns.Await(v1beta1.ReasonAvailable).Components["predictor"].Runtime).To(Equal("mlserver"))
		Eventually(expectAnswer).Should(Succeed())
		Expect(pods()[0].Spec.InitContainers).To(BeEmpty())

		By("a transformer of ours calls it in V2")
		serve("knative", modelPipeline.uri(), packaged, script("transformer", "as-own", ""))
		ns.Await(v1beta1.ReasonAvailable)
		Eventually(ask).WithArguments(fresh, address()).Should(Equal(modelOwn))

		claim()
		run("ctr", "-n", "k8s.io", "images", "import", filepath.Join(built, "mlserver.tar"))
		serve("raw", "pvc://models/"+modelPipeline.path, "dev.local/mlserver:local")
		ns.AwaitMode("raw")
		Eventually(expectAnswer).Should(Succeed())
	})
})
