package e2e

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/salver-dev/salver/apis/serving/v1beta1"
	"github.com/salver-dev/salver/test/toolbox"
)

// store copies a folder to the spec's own place, as the cluster cannot reach Hugging Face.
func store(folder string) string {
	GinkgoHelper()
	useAccount()
	run("mc", "cp", "--quiet", "--recursive", folder+"/", inStore(privateURI())+"/")
	return privateURI()
}

func withClients(ctx context.Context, args ...string) string {
	GinkgoHelper()
	return asUser(ctx, toolbox.Program(GinkgoT(), "clients", "python"), args...)
}

var _ = It("An ONNX embedding model answers OpenAI's client from the Python image, with keys", func(ctx SpecContext) {
	uri, key := store(toolbox.HubModel(GinkgoT(), "Xenova/all-MiniLM-L6-v2")), addKey("search")
	ns.ServeWith("knative", fmt.Sprintf("huggingface: {storageUri: %q, args: [--normalize, --max-length=256, --workers=1], %s}", uri, small), auth)
	status := ns.Await(v1beta1.ReasonAvailable)
	Expect(status.Components[v1beta1.Predictor].Runtime).To(Equal("salver-python"))
	withClients(ctx, "test/clients/with_openai.py", "embed", status.URL, "m", key)
}, SpecTimeout(5*time.Minute))

var _ = Describe("A large image", Label("slow", "large"), func() {
	load := func(name string) {
		run("ctr", "-n", "k8s.io", "images", "import", filepath.Join(os.Getenv("LARGE_IMAGES"), name+".tar"))
	}
	deploy := func(uri, format, runtime string) string {
		GinkgoHelper()
		run("salver", "deploy", "m", uri, "--format", format, "--arg=--workers=1", "-n", ns.Name, "--timeout=3m")
		status := ns.Await(v1beta1.ReasonAvailable)
		Expect(status.Components[v1beta1.Predictor].Runtime).To(Equal(runtime))
		return status.URL
	}

	It("has PyTorch, which a pod without it names", func(ctx SpecContext) {
		load("salver-torch")
		uri := store(toolbox.HubModel(GinkgoT(), "sentence-transformers/all-MiniLM-L6-v2"))
		ns.Serve("raw", fmt.Sprintf("huggingface: {storageUri: %q}", uri))
		ns.Await("InvalidModel", "Set runtime: salver-torch")
		kubectl("delete", "isvc", "m", "--cascade=foreground")
		withClients(ctx, "test/clients/with_openai.py", "embed", deploy(uri, "huggingface", "salver-torch"), "m")
	})

	It("reranks for Cohere's client, deployed with the SDK", func(ctx SpecContext) {
		load("salver-torch")
		uri := store(toolbox.HubModel(GinkgoT(), "cross-encoder/ms-marco-MiniLM-L6-v2"))
		python(ctx, "python", "-c", fmt.Sprintf(`import salver; salver.Client().deploy("m", storage_uri=%q, format="huggingface", mode="raw")`, uri))
		withClients(ctx, "test/clients/with_openai.py", "rerank", address(), "m")
	})

	It("has TensorFlow", func() {
		load("salver-tensorflow")
		url := deploy(store(filepath.Join(built, "large", "doubler")), "tensorflow", "salver-tensorflow")
		_, answer, err := post(fresh, url+predictPath, []byte(`{"instances": [[1, 2.5]]}`))
		Expect(answer, err).To(MatchJSON(`{"predictions": [[2, 5]]}`))
	})

	inEachMode("streams a chat token by token, and to its end through a rollout", func(mode string) {
		load("salver-gguf")
		uri := store(filepath.Join(built, "large", "smol"))
		kubectl("create", "secret", "generic", "chat-keys", "--from-literal=LLAMA_API_KEY=first-key,second-key")
		spec := "model: {modelFormat: {name: gguf}, storageUri: %q, envFrom: [{secretRef: {name: chat-keys}}], resources: {limits: {cpu: 1}, requests: {cpu: 10m}}}"
		ns.Serve(mode, fmt.Sprintf(spec, uri), "timeout: 600")
		url := ns.Await(v1beta1.ReasonAvailable).URL
		if mode == "knative" {
			Expect(pods()[0].Annotations).To(HaveKeyWithValue("features.knative.dev/http-full-duplex", "Enabled"))
		}
		AddReportEntry("stream", withClients(context.Background(), "test/e2e/testdata/chat.py", url, "second-key"))

		broken := filepath.Join(GinkgoT().TempDir(), "broken.gguf")
		Expect(os.WriteFile(broken, []byte("GGUF, and then nothing of use"), 0o600)).To(Succeed())
		run("mc", "cp", "--quiet", broken, inStore(uri)+"-broken.gguf")
		ns.Serve(mode, fmt.Sprintf(spec, uri+"-broken.gguf"), "timeout: 600")
		ns.Await(v1beta1.ReasonContainerFailed, "exited with code 1")
		_, answer, err := post(withKey(fresh, "first-key"), url+"/v1/completions", []byte(`{"prompt": "Hello", "max_tokens": 1}`))
		Expect(answer, err).To(ContainSubstring("choices"))
	})
})
