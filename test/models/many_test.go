package models

import (
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	. "github.com/onsi/gomega"

	"github.com/salver-dev/salver/test/toolbox"
)

func (s *server) predictWith(name, body string) string {
	code, text := s.post("/v1/models/"+name+":predict", body)
	return fmt.Sprint(code, " ", text)
}

func TestManyModels(t *testing.T) {
	t.Parallel()
	file := train(t, "many.py", "python")[0]
	var exchanges map[string]struct {
		Body string
		Want json.RawMessage
	}
	text, err := os.ReadFile(file)
	NewWithT(t).Expect(json.Unmarshal(text, &exchanges), err).To(Succeed())
	stores, dir := strings.TrimSuffix(file, ".json"), filepath.Dir(file)

	t.Run("each gives its library's answers, from a few workers and with too little memory for all", func(t *testing.T) {
		t.Parallel()
		s, err := serve(t, "python", stores, "--multi-model", "--workers=2", "--model-memory=1200KiB")
		s.Expect(err).NotTo(HaveOccurred())
		names := slices.Sorted(maps.Keys(exchanges))
		var clients sync.WaitGroup
		for client := range 6 {
			clients.Go(func() {
				for _, i := range rand.New(rand.NewPCG(1, uint64(client))).Perm(len(names)) {
					e := exchanges[names[i]]
					code, text := s.post("/v1/models/"+names[i]+":predict", e.Body)
					if diff := cmp.Diff(s.decode(e.Want), s.decode([]byte(text)), cmpopts.EquateApprox(1e-5, 1e-6)); code != http.StatusOK || diff != "" {
						t.Errorf("%s gave %d (-library +salver):\n%.2000s", names[i], code, diff)
					}
				}
			})
		}
		clients.Wait()
		response, err := http.Get(s.url + "/metrics")
		s.Expect(err).NotTo(HaveOccurred())
		defer func() { _ = response.Body.Close() }()
		s.Expect(io.ReadAll(response.Body)).To(MatchRegexp(`salver_model_evictions_total\S+ [1-9]\d+`))
		s.Expect(strings.Count(s.logged(), "sharing Python workers")).To(Equal(1))
		s.Expect(s.logged()).NotTo(ContainSubstring("replacing a Python worker"))
		s.run("python", filepath.Join(toolbox.Root(t), "test", "clients", "with_triton_repository.py"), strings.TrimPrefix(s.url, "http://"))
	})

	t.Run("one that misbehaves fails alone", func(t *testing.T) {
		t.Parallel()
		const row = `{"instances": [[1]]}`
		odd := filepath.Join(dir, "odd")
		s, err := serve(t, "python", odd, "--multi-model")
		s.Expect(err).NotTo(HaveOccurred())
		// These models answer with their worker's process id.
		worker := s.predictWith("a", row)
		s.Expect(worker).To(HavePrefix("200"))

		waiting := make(chan string, 1)
		go func() { waiting <- s.predictWith("waits", row) }()
		s.Eventually(filepath.Join(dir, "gate.reached"), time.Minute).Should(BeAnExistingFile())
		s.Expect([]string{s.predictWith("a", row), s.predictWith("b", row)}).To(HaveEach(worker), "during a load that hangs")
		s.Expect(os.WriteFile(filepath.Join(dir, "gate"), nil, 0o644)).To(Succeed())
		s.Expect(<-waiting).To(Equal(worker))

		for name, cause := range map[string]string{
			"own-module": "brings its own module features.py", "own-requirements": "brings its own requirements.txt", "own-class": "a model.py cannot be one of many",
			"lacks-module": "No module named 'features'. Put the module in the location's root", "exits": "no licence",
		} {
			s.Expect(s.predictWith(name, row)).To(And(HavePrefix("500"), ContainSubstring(cause)))
		}
		s.Expect(s.predictWith("a", row)).To(Equal(worker))

		s.Expect(s.predictWith("crashes-at-load", row)).To(And(HavePrefix("500"), ContainSubstring("exit status 7")))
		worker = s.predictWith("a", row)
		s.Expect(worker).To(HavePrefix("200"))
		s.Eventually(func() int {
			s.predictWith("crashes-at-load", row)
			return strings.Count(s.logged(), "model=crashes-at-load error")
		}, time.Minute, "200ms").Should(BeNumerically(">", 1))
		s.Expect(s.predictWith("a", row)).To(Equal(worker), "a load ends a shared worker only once")

		s.Expect(s.predictWith("crashes", `{"instances": [[13]]}`)).To(And(HavePrefix("500"), ContainSubstring("exit status 7")))
		s.Expect(s.predictWith("crashes", row)).To(ContainSubstring("gets no requests for another"))
		s.Expect(s.predictWith("b", row)).To(HavePrefix("200"))

		module := filepath.Join(odd, "hazards.py")
		source, err := os.ReadFile(module)
		s.Expect(os.WriteFile(module, source, 0o644), err).To(Succeed())
		s.post("/v2/repository/models/b/unload", "")
		s.Expect(s.predictWith("b", row)).To(HavePrefix("200"), "after the same module was stored again")
		s.Expect(os.WriteFile(module, append(source, "FACTOR = 2\n"...), 0o644)).To(Succeed())
		s.post("/v2/repository/models/b/unload", "")
		s.Expect(s.predictWith("b", row)).To(ContainSubstring("hazards.py in the location's root has changed"))
		s.Expect(s.predictWith("a", row)).To(HavePrefix("200"))
	})
}

func TestRequirementsThatChangeWhileTheyAreInstalledAreNoticed(t *testing.T) {
	asked, answer := make(chan struct{}), make(chan struct{})
	tell, release := sync.OnceFunc(func() { close(asked) }), sync.OnceFunc(func() { close(answer) })
	slow := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		tell()
		<-answer
		index(w, r)
	}))
	defer slow.Close()
	defer release()
	t.Setenv("UV_DEFAULT_INDEX", slow.URL)
	const none, row = "\x80\x04N.", `{"instances": [[1]]}` // a pickle of None
	root := folder(t, map[string]string{"requirements.txt": "greeting==1", "b/model.pkl": none, "c/model.pkl": none})
	// The server tries its first model as it starts, and this one needs no Python.
	save := exec.Command(toolbox.Program(t, "python", "python"), "-c",
		"import xgboost; xgboost.train({}, xgboost.DMatrix([[0], [1]], [0, 1]), 1).save_model('a.ubj')")
	save.Dir = root
	NewWithT(t).Expect(save.CombinedOutput()).Error().NotTo(HaveOccurred())
	s, err := serve(t, "python", root, "--multi-model")
	s.Expect(err).NotTo(HaveOccurred())

	first, second := make(chan string, 1), make(chan string, 1)
	go func() { first <- s.predictWith("b", row) }()
	s.Eventually(asked, time.Minute).Should(BeClosed())
	s.Expect(os.WriteFile(filepath.Join(root, "requirements.txt"), []byte("greeting==1.1"), 0o644)).To(Succeed())
	go func() { second <- s.predictWith("c", row) }()
	s.Eventually(second, time.Minute).Should(Receive(ContainSubstring("requirements.txt in the location's root has changed")))
	release()
	<-first
}
