package e2e

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/salver-dev/salver/apis/serving/v1beta1"
	"github.com/salver-dev/salver/test/harness"
)

// gauges are what must stay flat, each with the growth that is put down to noise.
var gauges = []struct {
	name, metric string
	unit, slack  float64
}{
	{"MiB resident", "process_resident_memory_bytes", 1 << 20, 4},
	{"goroutines", "go_goroutines", 1, 5},
	{"open files", "process_open_fds", 1, 3},
}

// process is one that is watched, with its samples of each gauge.
type process struct {
	name, ip string
	samples  [][]float64
}

func (p *process) sample() {
	GinkgoHelper()
	response, err := fresh.Get("http://" + p.ip + ":8080/metrics")
	Expect(err).NotTo(HaveOccurred())
	text, err := io.ReadAll(response.Body)
	Expect(response.Body.Close(), err).To(Succeed())
	for i, gauge := range gauges {
		match := regexp.MustCompile(`(?m)^` + gauge.metric + `\S* (\S+)$`).FindSubmatch(text)
		Expect(match).NotTo(BeNil(), gauge.metric)
		value, err := strconv.ParseFloat(string(match[1]), 64)
		Expect(err).NotTo(HaveOccurred())
		p.samples[i] = append(p.samples[i], value/gauge.unit)
	}
}

// fifths returns the median of each fifth of the samples.
func fifths(samples []float64) (medians []float64) {
	for i := range 5 {
		part := slices.Sorted(slices.Values(samples[i*len(samples)/5 : (i+1)*len(samples)/5]))
		medians = append(medians, part[len(part)/2])
	}
	return medians
}

var _ = It("Ten minutes of requests, and of services that come, change and go", Label("soak"), slow, Serial, func(ctx context.Context) {
	watch := func(name, ip string) *process { return &process{name, ip, make([][]float64, len(gauges))} }
	watched := []*process{watch("manager", leader().Status.PodIP)}
	loads, urls := map[model]*load{}, []string{}
	for m, mode := range map[model]string{modelA: "raw", modelPipeline: "knative"} {
		ns.Serve(mode, m.spec(), "replicas: 1")
		ns.Await(v1beta1.ReasonAvailable)
		expectOnly(address(), m)
		watched, urls = append(watched, watch(m.format+" predictor", pods()[0].Status.PodIP)), append(urls, address()+predictPath)
		loads[m] = steadyLoad()
		enterNamespace(ctx)
	}

	request, _ := trained()
	hasty := &http.Client{Timeout: 2 * time.Millisecond, Transport: fresh.Transport}
	round := 0
	for start := time.Now(); time.Since(start) < 10*time.Minute; round++ {
		// Names are never used twice, so that whatever is kept by name shows.
		ns.ApplyYAML(podless(fmt.Sprint("passing-", round), "raw"))
		if round >= 10 {
			ns.Merge(fmt.Sprint("passing-", round-5), &v1beta1.InferenceService{}, "{spec: {predictor: {timeout: 9}}}")
			ns.Remove(fmt.Sprint("passing-", round-10), &v1beta1.InferenceService{})
		}
		if round%15 == 0 {
			ns.ApplyYAML(harness.Manifest("rolling", modes[round/60%2], []model{modelA, modelB, {"absent", "xgboost"}}[round/15%3].spec()))
		}
		for _, url := range urls {
			_, _, _ = post(hasty, url, request) // a client that leaves
			code, _, err := post(fresh, url, request[:len(request)/2])
			Expect(code, err).To(Equal(http.StatusBadRequest))
		}
		for _, p := range watched {
			p.sample()
		}
		time.Sleep(time.Until(start.Add(time.Duration(round+1) * time.Second)))
	}

	note("%d services were created", round)
	for m, traffic := range loads {
		traffic.expectNoneLost(m)
	}
	var grown []string
	for _, p := range watched {
		for i, gauge := range gauges {
			// The first two minutes fill caches and pools.
			medians := fifths(p.samples[i])
			note("%s, %s: %.1f", p.name, gauge.name, medians)
			if medians[4] > medians[1]+gauge.slack {
				grown = append(grown, p.name+", "+gauge.name)
			}
		}
	}
	Expect(grown).To(BeEmpty())
})
