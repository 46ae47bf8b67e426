package predictors

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"context"
	"fmt"
	"io"
	"log/slog"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/fsouza/fake-gcs-server/fakestorage"
	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/gbytes"
	"github.com/spf13/pflag"
	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"

	"github.com/salver-dev/salver/predictors/protocol/grpc/inference"
)

const (
	patient = 30 * time.Second
	oneRow  = `{"instances": [[40, 0]]}`
)

// stump returns a LightGBM model that answers oneRow with a number.
func stump(answer int) []byte {
	text, err := os.ReadFile("testdata/stump.txt")
	if err != nil {
		panic(err)
	}
	return bytes.Replace(text, []byte("leaf_value=1.5"), fmt.Append(nil, "leaf_value=", answer), 1)
}

// put replaces a file in one step.
func put(t *testing.T, root, name string, content []byte) {
	path, temporary := filepath.Join(root, name), filepath.Join(root, fmt.Sprint(".", rand.Int()))
	for _, err := range []error{os.MkdirAll(root, 0o755), os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(temporary, content, 0o644), os.Rename(temporary, path)} {
		if err != nil {
			t.Error(err)
		}
	}
}

type running struct {
	Gomega
	address, scratch string
	log              *gbytes.Buffer
	client           *http.Client
}

// serveMany returns once the server is ready, or with the reason why it never will be.
func serveMany(t *testing.T, location string, flags ...string) (*running, error) {
	r := &running{Gomega: NewWithT(t), scratch: t.TempDir(), log: gbytes.NewBuffer(), client: &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: 64}}}
	config := Config{URI: location, Address: "127.0.0.1:0", Dir: r.scratch, Log: slog.New(slog.NewTextHandler(r.log, nil))}
	set := pflag.NewFlagSet("", pflag.ContinueOnError)
	config.BindFlags(set)
	r.Expect(set.Parse(append([]string{"--multi-model"}, flags...))).To(Succeed())
	ctx, stop := context.WithCancel(context.Background())
	ended := make(chan error, 1)
	go func() { ended <- Run(ctx, config) }()
	for !bytes.Contains(r.log.Contents(), []byte("msg=ready")) {
		select {
		case err := <-ended:
			stop()
			return r, err
		case <-time.After(5 * time.Millisecond):
		}
	}
	t.Cleanup(func() {
		r.client.CloseIdleConnections()
		stop()
		r.Expect(<-ended).To(Succeed())
	})
	r.address = string(regexp.MustCompile(`address=(\S+)`).FindSubmatch(r.log.Contents())[1])
	return r, nil
}

func mustServeMany(t *testing.T, location string, flags ...string) *running {
	r, err := serveMany(t, location, flags...)
	r.Expect(err).NotTo(HaveOccurred())
	return r
}

// send returns the status and the body as one text.
func (r *running) send(method, path, body string) string {
	request, _ := http.NewRequest(method, "http://"+r.address+path, strings.NewReader(body))
	response, err := r.client.Do(request)
	if err != nil {
		return err.Error()
	}
	defer func() { _ = response.Body.Close() }()
	text, _ := io.ReadAll(response.Body)
	return fmt.Sprint(response.StatusCode, " ", strings.TrimSpace(string(text)))
}

func (r *running) predict(name string) string {
	return r.send("POST", "/v1/models/"+name+":predict", oneRow)
}

func answers(n int) string { return fmt.Sprintf(`200 {"predictions":[%d]}`, n) }

func (r *running) metric(pattern string) float64 {
	found := regexp.MustCompile(`\nsalver_` + pattern + `\S* (\S+)`).FindStringSubmatch(r.send("GET", "/metrics", ""))
	r.Expect(found).NotTo(BeNil(), pattern)
	value, _ := strconv.ParseFloat(found[1], 64)
	return value
}

func TestEachEntryIsAModelAndNoNameLeavesTheLocation(t *testing.T) {
	outside := t.TempDir()
	root := filepath.Join(outside, "stores")
	var archive bytes.Buffer
	zipped := gzip.NewWriter(&archive)
	packed := tar.NewWriter(zipped)
	_ = packed.WriteHeader(&tar.Header{Name: "model.txt", Mode: 0o644, Size: int64(len(stump(5)))})
	_, _ = packed.Write(stump(5))
	_, _ = packed.Close(), zipped.Close()
	for name, content := range map[string][]byte{
		"berlin/model.txt": stump(1), "lyon.txt": stump(2), "lyon.v2.txt": stump(3), "São Paulo: 100%.txt": stump(4), "packed.tar.gz": archive.Bytes(),
		"README.md": nil, "requirements.txt": nil, "features.py": nil, ".hidden.txt": stump(6), "../secret.txt": stump(7),
		"twin.txt": stump(8), "twin/model.txt": stump(9), "steps/__init__.py": nil,
	} {
		put(t, root, name, content)
	}
	NewWithT(t).Expect(os.Symlink("../secret.txt", filepath.Join(root, "link.txt"))).To(Succeed())
	r := mustServeMany(t, root)

	for name, want := range map[string]int{"berlin": 1, "lyon": 2, "lyon.v2": 3, "S%C3%A3o%20Paulo:%20100%25": 4, "packed": 5} {
		r.Expect(r.predict(name)).To(Equal(answers(want)), name)
		r.Expect(r.send("GET", "/v2/models/"+name+"/versions/1/ready", "")).To(HavePrefix("200"))
	}
	r.Expect(r.predict("steps")).To(And(HavePrefix("404"), ContainSubstring("Python package")))
	r.Expect(r.send("GET", "/v1/models", "")).To(And(HavePrefix(`200 {"data":[{"id":"São Paulo: 100%"`), ContainSubstring(`"models":["São Paulo: 100%","berlin","lyon","lyon.v2","packed","twin"]`)))
	r.Expect(r.send("GET", "/v2/models/lyon", "")).To(And(HavePrefix("200"), ContainSubstring(`"name":"lyon"`)))
	r.Expect(r.predict("twin")).To(And(HavePrefix("500"), ContainSubstring("twin.txt, twin/ have the same name")))
	for _, name := range []string{
		"models", "Berlin", "lyon.txt", "README", "features", "steps", ".hidden", "link", "..", "..%2Fsecret", "%2E%2E%2Fsecret.txt", "berlin%2Fmodel", "..%5Csecret", "%00", "",
		strings.Repeat("a", 300), strings.ReplaceAll(filepath.Join(outside, "secret"), "/", "%2F"),
	} {
		r.Expect(r.predict(name)).To(HavePrefix("404"), name)
		r.Expect(r.send("POST", "/v2/repository/models/"+name+"/load", "")).To(HavePrefix("404"), name)
	}
	r.Expect(r.send("GET", "/v2/models/absent/ready", "")).To(HavePrefix("404"))
	r.Expect(r.send("GET", "/v2/models/lyon/versions/2", "")).To(And(HavePrefix("404"), ContainSubstring("no version")))
}

func TestAWrongLocationNeverBecomesReady(t *testing.T) {
	for cause, c := range map[string]struct {
		files map[string][]byte
		flags []string
	}{
		"^ModelNotFound: .*no model is stored":        {files: map[string][]byte{"README.md": nil}},
		"^InvalidModel: .*a.txt.*set the format to":   {map[string][]byte{"a.txt": stump(1), "b.txt": stump(2)}, []string{"--format=xgboost"}},
		"^OutOfMemory: .*a: it can never fit":         {map[string][]byte{"a.txt": stump(1)}, []string{"--model-memory=1KiB"}},
		"^InvalidConfiguration: .*belongs to one":     {files: map[string][]byte{"model.txt": stump(1), "salver-schema.json": nil}},
		"^InvalidConfiguration: .*cannot share":       {flags: []string{"--format=python"}},
		"^InvalidConfiguration: .*leaves too little":  {flags: []string{"--memory-limit=1GiB", "--model-memory=1GiB"}},
		"^InvalidConfiguration: .*without --multi-mo": {flags: []string{"--multi-model=false", "--name=m", "--model-memory=1GiB"}},
	} {
		root := t.TempDir()
		for name, content := range c.files {
			put(t, root, name, content)
		}
		r, err := serveMany(t, root, c.flags...)
		r.Expect(err).To(MatchError(MatchRegexp(cause)))
	}
}

func TestFilesThatChangeInPlace(t *testing.T) {
	root := t.TempDir()
	put(t, root, "a-broken.txt", stump(1)[:200])
	put(t, root, "lyon.txt", stump(2))
	r := mustServeMany(t, root, "--model-refresh=50ms")

	for range 20 {
		r.Expect(r.predict("a-broken")).To(And(HavePrefix("500"), ContainSubstring("a-broken.txt"), ContainSubstring("tried again in"), Not(ContainSubstring(root))))
	}
	r.Expect(r.metric(`model_loads_total{[^}]*failed`)).To(BeNumerically("<", 10), "a broken model is loaded for each request")
	r.Expect(r.send("GET", "/v2/health/ready", "")).To(HavePrefix("200"))
	r.Expect(r.send("GET", "/v2/models/a-broken/ready", "")).To(And(HavePrefix("503"), ContainSubstring("cannot be loaded")))
	put(t, root, "a-broken.txt", stump(1))
	r.Eventually(r.predict, patient).WithArguments("a-broken").Should(Equal(answers(1)))

	r.Expect(r.predict("later")).To(HavePrefix("404"))
	put(t, root, "later/model.txt", stump(3))
	r.Eventually(r.predict, patient).WithArguments("later").Should(Equal(answers(3)))

	put(t, root, "lyon.txt", stump(4))
	r.Eventually(r.predict, patient).WithArguments("lyon").Should(Equal(answers(4)))
	put(t, root, "lyon.txt", []byte("no model"))
	r.Expect(r.send("POST", "/v2/repository/models/lyon/load", "")).To(HavePrefix("500"))
	r.Consistently(r.predict, "200ms").WithArguments("lyon").Should(Equal(answers(4)))
	r.Expect(r.send("POST", "/v2/repository/index", `{"ready": true}`)).To(ContainSubstring(`"name":"lyon","version":"1","state":"READY","reason":"it answers from its earlier files`))

	r.Expect(os.Remove(filepath.Join(root, "lyon.txt"))).To(Succeed())
	r.Eventually(r.predict, patient).WithArguments("lyon").Should(HavePrefix("404"))

	r.Expect(os.Rename(root, root+"-away")).To(Succeed())
	defer func() { _ = os.Rename(root+"-away", root) }()
	r.Consistently(r.predict, "300ms").WithArguments("later").Should(Equal(answers(3)), "a location that has gone is no deleted model")
}

func TestManyClientsGetEachModelsOwnAnswerWhileModelsComeAndGo(t *testing.T) {
	const models, clients, requests = 60, 32, 150
	root := t.TempDir()
	// A model answers its number and a thousand for each time that it was replaced.
	var written [models]atomic.Int64
	for i := range models {
		put(t, root, fmt.Sprint("m", i, ".txt"), stump(i))
	}
	r := mustServeMany(t, root, "--model-memory=48KiB", "--model-refresh=20ms", "--max-batch-size=4", "--max-batch-latency=0", "--models-in-metrics=5")
	connection, err := grpc.NewClient(r.address, grpc.WithTransportCredentials(insecure.NewCredentials()))
	r.Expect(err).NotTo(HaveOccurred())
	defer func() { _ = connection.Close() }()
	ask := func(name string, way int) string {
		switch way {
		case 0:
			return r.predict(name)
		case 1:
			return r.send("POST", "/v2/models/"+name+"/infer", `{"inputs": [{"name": "x", "datatype": "FP64", "shape": [1, 2], "data": [40, 0]}]}`)
		}
		got, err := inference.NewGRPCInferenceServiceClient(connection).ModelInfer(t.Context(), &inference.ModelInferRequest{
			ModelName: name, Inputs: []*inference.ModelInferRequest_InferInputTensor{
				{Name: "x", Datatype: "FP64", Shape: []int64{1, 2}, Contents: &inference.InferTensorContents{Fp64Contents: []float64{40, 0}}},
			},
		})
		if err != nil {
			return err.Error()
		}
		return fmt.Sprint("200 ", got.Outputs[0].Contents.Fp64Contents)
	}

	ctx, stop := context.WithCancel(t.Context())
	var changing, asking sync.WaitGroup
	changing.Go(func() {
		for random := rand.New(rand.NewPCG(1, 1)); ctx.Err() == nil; {
			i := random.IntN(6)
			put(t, root, fmt.Sprint("m", i, ".txt"), stump(i+1000*int(written[i].Add(1))))
			hint := fmt.Sprintf("/v2/repository/models/m%d/%s", random.IntN(6), []string{"load", "load", "unload"}[random.IntN(3)])
			if got := r.send("POST", hint, ""); got != "200 {}" {
				t.Errorf("%s gave %s", hint, got)
			}
		}
	})
	lastNumber := regexp.MustCompile(`^200 .*\[(\d+)\][^[]*$`)
	for client := range clients {
		asking.Go(func() {
			random := rand.New(rand.NewPCG(2, uint64(client)))
			for range requests {
				i := random.IntN([]int{6, models}[random.IntN(2)])
				got, answer := ask(fmt.Sprint("m", i), client%3), -1
				if found := lastNumber.FindStringSubmatch(got); found != nil {
					answer, _ = strconv.Atoi(found[1])
				}
				if answer%1000 != i || int64(answer/1000) > written[i].Load() {
					t.Errorf("m%d answered %s", i, got)
					return
				}
			}
		})
	}
	asking.Wait()
	stop()
	changing.Wait()

	r.Expect(r.metric("model_evictions_total")).To(BeNumerically(">", 500))
	r.Expect(r.metric(`model_loads_total{[^}]*reloaded`)).To(BeNumerically(">", 0))
	r.Expect(r.metric(`model_loads_total{[^}]*failed`)).To(BeZero())
	r.Eventually(r.metric, patient).WithArguments("model_memory_bytes").Should(BeNumerically("<=", 48<<10))
	r.Eventually(os.ReadDir, patient).WithArguments(filepath.Join(r.scratch, "many")).Should(BeEmpty())
	named := map[string]bool{}
	for _, found := range regexp.MustCompile(`salver_requests_total{[^}]*model="([^"]+)"`).FindAllStringSubmatch(r.send("GET", "/metrics", ""), -1) {
		named[found[1]] = true
	}
	r.Expect(named).To(And(HaveLen(5+1), HaveKey("(other)")))
}

func TestLogsAndEventsNameTheModel(t *testing.T) {
	events := make(chan http.Header, 2)
	sink := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { events <- r.Header }))
	defer sink.Close()
	root := t.TempDir()
	put(t, root, "köln.txt", stump(1))
	r := mustServeMany(t, root, "--name=stores", "--access-log", "--logger-url="+sink.URL)
	r.Expect(r.predict("köln")).To(Equal(answers(1)))
	for range 2 {
		r.Eventually(events, patient).Should(Receive(And(
			HaveKeyWithValue("Ce-Model", []string{"k%C3%B6ln"}), HaveKeyWithValue("Ce-Inferenceservicename", []string{"stores"}))))
	}
	r.Expect(string(r.log.Contents())).To(MatchRegexp(`msg=request service=stores .* model=köln`))
	r.Expect(r.metric(`rows_total{api="v1",model="köln"`)).To(Equal(1.0))
}

func TestTheStoreGetsFewRequests(t *testing.T) {
	var objects []fakestorage.Object
	for i := range 2500 {
		objects = append(objects, fakestorage.Object{ObjectAttrs: fakestorage.ObjectAttrs{BucketName: "models", Name: fmt.Sprintf("stores/m%04d.txt", i)}, Content: stump(i)})
	}
	emulator, err := fakestorage.NewServerWithOptions(fakestorage.Options{InitialObjects: objects, NoListener: true, PublicHost: "127.0.0.1"})
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	var lists, downloads atomic.Int64
	held, release := make(chan struct{}), make(chan struct{})
	store := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if strings.HasSuffix(r.URL.Path, "/o") {
			lists.Add(1)
		} else if r.URL.Query().Get("alt") == "media" {
			if downloads.Add(1); strings.Contains(r.URL.Path, "m0007") {
				held <- struct{}{}
				<-release
			}
		}
		emulator.HTTPHandler().ServeHTTP(w, r)
	}))
	defer store.Close()
	t.Setenv("STORAGE_EMULATOR_HOST", strings.TrimPrefix(store.URL, "http://"))
	t.Setenv("GOOGLE_APPLICATION_CREDENTIALS", "")
	r := mustServeMany(t, "gs://models/stores")
	r.Expect([]int64{lists.Load(), downloads.Load()}).To(Equal([]int64{1, 1}), "before it is ready")

	slow := make(chan string, 16)
	for range cap(slow) {
		go func() { slow <- r.predict("m0007") }()
	}
	<-held
	r.Expect(r.predict("m2499")).To(Equal(answers(2499)), "while another model's download hangs")
	close(release)
	for range cap(slow) {
		r.Expect(<-slow).To(Equal(answers(7)))
	}
	r.Expect(downloads.Load()).To(BeEquivalentTo(3))

	start, before := time.Now(), lists.Load()
	for i := range 1000 {
		r.Expect(r.predict(fmt.Sprint("unknown-", i))).To(HavePrefix("404"))
	}
	r.Expect(lists.Load() - before).To(BeNumerically("<=", 20+3+2*time.Since(start).Seconds()))
	r.Expect(r.predict("m1500")).To(Equal(answers(1500)), "during a flood of unknown names")
}

func TestTwinsOnDifferentPagesAreRefused(t *testing.T) {
	root := t.TempDir()
	for i := range 1500 {
		put(t, root, fmt.Sprint("m", i, ".txt"), stump(i))
		if i%50 == 0 {
			put(t, root, fmt.Sprint("m", i, ".lgb"), stump(-1))
		}
	}
	r := mustServeMany(t, root)
	for i := 0; i < 1500; i += 50 {
		r.send("POST", fmt.Sprint("/v2/repository/models/m", i, "/unload"), "") // it may be the one that was loaded at the start
		r.Expect(r.predict(fmt.Sprint("m", i))).To(ContainSubstring("have the same name"))
	}
}
