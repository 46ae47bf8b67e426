package manager

import (
	"errors"
	"fmt"
	"net"
	"net/http"
	"sync/atomic"
	"time"

	"github.com/prometheus/client_golang/prometheus/promhttp"
	"sigs.k8s.io/controller-runtime/pkg/healthz"
	"sigs.k8s.io/controller-runtime/pkg/metrics"
)

// serveEndpoints serves the probes and the metrics. They must outlast each controller-runtime manager, or the
// kubelet would restart the container during an outage.
func serveEndpoints(options Options, ready *atomic.Bool) (stop func(), err error) {
	probes, metricsMux := http.NewServeMux(), http.NewServeMux()
	metricsMux.Handle("/metrics", promhttp.HandlerFor(metrics.Registry, promhttp.HandlerOpts{}))
	for path, checks := range map[string]map[string]healthz.Checker{
		"/healthz": {"ping": healthz.Ping},
		"/readyz": {"cache": func(*http.Request) error {
			if !ready.Load() {
				return errors.New("the cache is not filled yet")
			}
			return nil
		}},
	} {
		handler := http.StripPrefix(path, &healthz.Handler{Checks: checks})
		probes.Handle(path, handler)
		probes.Handle(path+"/", handler)
	}

	var servers []*http.Server
	stop = func() {
		for _, server := range servers {
			_ = server.Close()
		}
	}
	for _, server := range []*http.Server{{Addr: options.HealthAddress, Handler: probes}, {Addr: options.MetricsAddress, Handler: metricsMux}} {
		if server.Addr == "" || server.Addr == "0" {
			continue
		}
		listener, err := net.Listen("tcp", server.Addr)
		if err != nil {
			stop()
			return nil, fmt.Errorf("serving the probes and the metrics: %w", err)
		}
		server.ReadHeaderTimeout = 30 * time.Second
		servers = append(servers, server)
		go func() { _ = server.Serve(listener) }()
	}
	return stop, nil
}
