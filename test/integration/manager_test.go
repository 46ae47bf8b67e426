package integration

import (
	"context"
	"io"
	"net"
	"net/http"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/salver-dev/salver/pkg/deployer/raw"
	"github.com/salver-dev/salver/pkg/manager"
)

func freeAddress() string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	Expect(err).NotTo(HaveOccurred())
	Expect(listener.Close()).To(Succeed())
	return listener.Addr().String()
}

func fetch(url string) (string, error) {
	response, err := http.Get(url)
	if err != nil {
		return "", err
	}
	defer func() { _ = response.Body.Close() }()
	text, err := io.ReadAll(response.Body)
	return string(text), err
}

var _ = Describe("The manager", func() {
	It("serves probes while it waits for the lease, and metrics once it has taken over", func() {
		serveReady("", model("a"))
		stopLeader, plain := full.stop, full.options
		health, metrics := freeAddress(), freeAddress()
		full.options.HealthAddress, full.options.MetricsAddress = health, metrics
		full.startManager()
		full.options = plain
		Eventually(fetch).WithArguments("http://" + health + "/readyz").Should(Equal("ok"))
		Expect(fetch("http://" + health + "/healthz")).To(Equal("ok"))

		holder := func() string {
			return full.kubectl("-n", "salver-system", "get", "lease", "salver-manager", "-o", "jsonpath={.spec.holderIdentity}")
		}
		first := holder()
		stopLeader()
		serveReady("", model("b"))
		Expect(holder()).NotTo(BeElementOf(first, ""))
		Expect(fetch("http://" + metrics + "/metrics")).To(ContainSubstring(`controller_runtime_reconcile_total{controller="inferenceservice"`))
	})

	It("refuses to start with a default mode that it lacks, or a mode twice", func() {
		options := manager.Options{Config: full.options.Config, DefaultMode: "knative"}
		Expect(manager.Run(context.Background(), options, raw.Deployer{})).To(MatchError(ContainSubstring(`"knative" is none of: raw`)))
		Expect(manager.Run(context.Background(), options, raw.Deployer{}, raw.Deployer{})).To(MatchError(ContainSubstring("two deployers")))
	})
})
