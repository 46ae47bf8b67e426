package models

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"

	. "github.com/onsi/gomega"
)

func TestABadRequestInABatchFailsAlone(t *testing.T) {
	t.Parallel()
	s, err := serve(t, "python", folder(t, map[string]string{"model.py": `
class Sized:
    def load(self): pass
    def predict(self, rows):
        if "bad" in rows: raise ValueError("not that")
        return [f"{row} of {len(rows)}" for row in rows]
`}), "--max-batch-size=3", "--max-batch-latency=1m")
	s.Expect(err).NotTo(HaveOccurred())
	together := func(words ...string) []string {
		var callers sync.WaitGroup
		for i, word := range words {
			callers.Go(func() { words[i] = s.say(word) })
		}
		callers.Wait()
		return words
	}
	s.Expect(together("a", "b", "c")).To(HaveExactElements(ContainSubstring(`["a of 3"]`), ContainSubstring(`["b of 3"]`), ContainSubstring(`["c of 3"]`)))
	s.Expect(together("a", "bad", "c")).To(HaveExactElements(ContainSubstring(`["a of 1"]`), MatchRegexp("^400 .*not that"), ContainSubstring(`["c of 1"]`)))
}

func TestANeighbourDoesNotChangeAnAnswersType(t *testing.T) {
	t.Parallel()
	s, err := serve(t, "python", folder(t, map[string]string{"model.py": `
import json
class Parser:
    def load(self): pass
    def predict(self, rows): return [json.loads(row) for row in rows]
`}), "--max-batch-size=6", "--max-batch-latency=1m")
	s.Expect(err).NotTo(HaveOccurred())
	var callers sync.WaitGroup
	for _, value := range []string{"true", "null", "9007199254740993", "0.5", `["a","b"]`, `{"a":1,"b":2}`} {
		callers.Go(func() { s.Expect(s.say(value)).To(Equal(`200 {"predictions":[` + value + `]}`)) })
	}
	callers.Wait()
}

func TestAWorkerThatIsStillBusyForALeftClientSheds(t *testing.T) {
	t.Parallel()
	s, err := serve(t, "python", folder(t, map[string]string{"model.py": unruly, "weights.txt": "fine"}), "--max-queue-wait=200ms")
	s.Expect(err).NotTo(HaveOccurred())
	code, _ := s.post(v2, `{"parameters": {"timeout": 100000}, "inputs": [{"name": "input", "datatype": "BYTES", "shape": [1], "data": ["hang"]}]}`)
	s.Expect(code).To(Equal(http.StatusRequestTimeout))
	s.Expect(s.say("hello")).To(MatchRegexp("^429 .*--max-queue-wait"))
}

// BenchmarkBatching sends single rows to a scikit-learn Pipeline in one worker, from 32 clients.
func BenchmarkBatching(b *testing.B) {
	files := train(b, "clients.py", "python")
	file := files[slices.IndexFunc(files, func(name string) bool { return strings.HasSuffix(name, "pipeline.json") })]
	var c struct {
		Instances []json.RawMessage
		Want      []string
	}
	text, err := os.ReadFile(file)
	NewWithT(b).Expect(json.Unmarshal(text, &c), err).To(Succeed())
	body, client := fmt.Sprintf(`{"instances": [%s]}`, c.Instances[0]), &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: 32}}
	for _, size := range []string{"0", "32"} {
		s, err := serve(b, "python", strings.TrimSuffix(file, ".json"), "--max-batch-size="+size)
		s.Expect(err).NotTo(HaveOccurred())
		b.Run("size="+size, func(b *testing.B) {
			b.SetParallelism(max(1, 32/runtime.GOMAXPROCS(0)))
			b.RunParallel(func(requests *testing.PB) {
				for requests.Next() {
					response, err := client.Post(s.url+v1, "", strings.NewReader(body))
					if err != nil {
						b.Error(err)
						return
					}
					answer, _ := io.ReadAll(response.Body)
					if _ = response.Body.Close(); !strings.Contains(string(answer), c.Want[0]) {
						b.Errorf("got %s, want %s", answer, c.Want[0])
					}
				}
			})
			b.ReportMetric(float64(b.N)/b.Elapsed().Seconds(), "requests/s")
		})
	}
}
