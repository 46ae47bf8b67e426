package e2e

import (
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/salver-dev/salver/apis/serving/v1beta1"
)

// quantile returns 0 for no times.
func quantile(times []time.Duration, q float64) time.Duration {
	if len(times) == 0 {
		return 0
	}
	return slices.Sorted(slices.Values(times))[int(q*float64(len(times)-1))].Round(100 * time.Microsecond)
}

// flood sends requests of one size, and keeps their times by HTTP status. The status 0 is no answer.
type flood struct {
	*load
	client *http.Client
	times  int
	body   []byte

	tookMu sync.Mutex
	took   map[int][]time.Duration
}

// newFlood repeats the usual rows a number of times in each request.
func newFlood(times int) *flood {
	request, _ := trained()
	var rows struct {
		Instances []any `json:"instances"`
	}
	Expect(json.Unmarshal(request, &rows)).To(Succeed())
	rows.Instances = slices.Repeat(rows.Instances, times)
	body, err := json.Marshal(rows)
	Expect(err).NotTo(HaveOccurred())
	l, _ := newLoad()
	client := &http.Client{Timeout: time.Minute, Transport: &http.Transport{MaxIdleConnsPerHost: 256}}
	DeferCleanup(client.CloseIdleConnections)
	return &flood{load: l, client: client, times: times, body: body, took: map[int][]time.Duration{}}
}

func (f *flood) send() {
	start := time.Now()
	code, text, err := post(f.client, address()+predictPath, f.body)
	f.tookMu.Lock()
	f.took[code] = append(f.took[code], time.Since(start))
	f.tookMu.Unlock()
	if err != nil {
		f.record(model{}, err)
		return
	}
	f.record(whoAnswered(code, text, f.times))
}

// saturate returns how many requests a second are answered to clients that each wait for their answer.
func (f *flood) saturate() float64 {
	start := time.Now()
	for range 8 {
		f.workers.Go(func() {
			for time.Since(start) < 8*time.Second {
				f.send()
			}
		})
	}
	f.workers.Wait()
	return float64(len(f.answered)) / time.Since(start).Seconds()
}

// offer sends at a rate, whatever the answers do.
func (f *flood) offer(rate float64, length time.Duration) {
	for start, sent := time.Now(), 0; time.Since(start) < length; sent++ {
		time.Sleep(time.Until(start.Add(time.Duration(float64(sent) / rate * float64(time.Second)))))
		f.workers.Go(f.send)
	}
	f.workers.Wait()
}

var _ = Describe("Ten times the load that a pod can take, for a minute:", chaos, slow, Serial, func() {
	// The pods are held to little, so that two cores are enough for the load and the proxies as well.
	for _, c := range []struct {
		name   string
		model  model
		times  int
		fields string
	}{
		{"XGBoost with 100m of CPU and 64Mi", modelB, 2000, "resources: {requests: {cpu: 100m}, limits: {cpu: 100m, memory: 64Mi}}"},
		{"Python at 40 ms a call with 256Mi", modelBrittle, 1, "args: [--workers=1], env: [{name: PAUSE, value: '0.04'}], resources: {limits: {memory: 256Mi}}"},
	} {
		inEachMode(c.name, func(mode string) {
			ns.Serve(mode, c.model.with(c.fields), "replicas: 1")
			ns.Await(v1beta1.ReasonAvailable)
			Eventually(ask).WithArguments(fresh, address()).Should(Equal(c.model))
			capacity := newFlood(c.times).saturate()
			calm := func() time.Duration {
				f := newFlood(c.times)
				f.offer(capacity/4, 8*time.Second)
				f.expectNoneWrong(c.model)
				Expect(f.failures).To(BeEmpty())
				return quantile(f.took[http.StatusOK], 0.5)
			}
			before := calm()

			f := newFlood(c.times)
			f.offer(10*capacity, time.Minute)
			f.expectNoneWrong(c.model)
			answers, refusals := f.took[http.StatusOK], f.took[http.StatusTooManyRequests]
			note("it takes %.0f a second; %d answered, median %s; %d refused, median %s, p99 %s",
				capacity, len(answers), quantile(answers, 0.5), len(refusals), quantile(refusals, 0.5), quantile(refusals, 0.99))
			Expect(restarts()).To(BeZero())
			other := slices.DeleteFunc(slices.Clone(f.failures), func(text string) bool { return strings.Contains(text, "HTTP 429") })
			Expect(other).To(BeEmpty(), fmt.Sprint(len(other), " requests failed with no 429"))
			Expect(quantile(refusals, 0.5)).To(BeNumerically("<", quantile(answers, 0.5)/5), "a refusal takes a fraction of a wait in the queue")

			after := calm()
			note("median at a quarter of that load: %s before, %s after", before, after)
			Expect(after).To(BeNumerically("<", 2*before))
		})
	}
})
