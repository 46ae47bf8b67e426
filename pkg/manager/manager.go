// Package manager runs Salver's controller. It is the entry point of cmd/manager, and of any program
// that adds a mode of its own.
package manager

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"net/http"
	"strings"
	"time"

	"k8s.io/client-go/rest"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/healthz"
	metricsserver "sigs.k8s.io/controller-runtime/pkg/metrics/server"

	"github.com/salver-dev/salver/pkg/controller"
	"github.com/salver-dev/salver/pkg/deployer"
)

// Options configures Run. The zero value runs with no leader election, metrics or probes.
type Options struct {
	// Config reaches the cluster. If it is nil, the kubeconfig or the pod's own account is used.
	Config *rest.Config
	// DefaultMode is the mode of a service with no annotation. If it is empty, that is the first deployer's.
	DefaultMode string
	// Namespaces confines the manager. If it is empty, the manager serves them all.
	Namespaces []string
	// LeaderElection lets several managers run, with one at work.
	LeaderElection bool
	// LeaderElectionNamespace holds the Lease. If it is empty, that is the pod's own.
	LeaderElectionNamespace string
	// MetricsAddress serves /metrics, unless it is empty.
	MetricsAddress string
	// HealthAddress serves /healthz and /readyz, unless it is empty.
	HealthAddress string
}

// BindFlags adds a flag for each option, with the defaults that suit a pod.
func (o *Options) BindFlags(flags *flag.FlagSet) {
	flags.StringVar(&o.DefaultMode, "default-mode", o.DefaultMode, "the mode of services with no serving.mode annotation")
	flags.Func("watch-namespaces", "serve only these namespaces, with commas between them (default: all)", func(list string) error {
		o.Namespaces = append(o.Namespaces, strings.Fields(strings.ReplaceAll(list, ",", " "))...)
		return nil
	})
	flags.BoolVar(&o.LeaderElection, "leader-elect", true, "work only while holding the lease, so that several managers can run")
	flags.StringVar(&o.LeaderElectionNamespace, "leader-election-namespace", "", "the namespace of the lease (default: the pod's)")
	flags.StringVar(&o.MetricsAddress, "metrics-bind-address", ":8080", "where to serve /metrics; empty for nowhere")
	flags.StringVar(&o.HealthAddress, "health-probe-bind-address", ":8081", "where to serve /healthz and /readyz; empty for nowhere")
}

// Run reconciles InferenceServices with the given deployers until ctx ends or leadership is lost. It
// logs through controller-runtime's logger.
func Run(ctx context.Context, options Options, deployers ...deployer.Deployer) error {
	if len(deployers) == 0 {
		return errors.New("give at least one deployer")
	}
	mgr, err := newManager(options, deployers)
	if err != nil {
		return fmt.Errorf("connecting to the cluster (are Salver's CRDs installed?): %w", err)
	}
	if err := controller.Setup(ctx, mgr, cmp.Or(options.DefaultMode, deployers[0].Describe().Mode), deployers); err != nil {
		return err
	}
	if err := errors.Join(mgr.AddHealthzCheck("ping", healthz.Ping), mgr.AddReadyzCheck("cache", synced(mgr))); err != nil {
		return err
	}
	return mgr.Start(ctx)
}

func newManager(options Options, deployers []deployer.Deployer) (ctrl.Manager, error) {
	scheme, err := deployer.NewScheme(deployers...)
	if err != nil {
		return nil, err
	}
	config := options.Config
	if config == nil {
		if config, err = ctrl.GetConfig(); err != nil {
			return nil, err
		}
	}
	cacheOptions, err := controller.CacheOptions()
	if err != nil {
		return nil, err
	}
	if len(options.Namespaces) > 0 {
		cacheOptions.DefaultNamespaces = map[string]cache.Config{}
		for _, namespace := range options.Namespaces {
			cacheOptions.DefaultNamespaces[namespace] = cache.Config{}
		}
	}
	return ctrl.NewManager(config, ctrl.Options{
		Scheme:                        scheme,
		Cache:                         cacheOptions,
		Metrics:                       metricsserver.Options{BindAddress: cmp.Or(options.MetricsAddress, "0")},
		HealthProbeBindAddress:        options.HealthAddress,
		LeaderElection:                options.LeaderElection,
		LeaderElectionID:              "salver-manager",
		LeaderElectionNamespace:       options.LeaderElectionNamespace,
		LeaderElectionReleaseOnCancel: true,
	})
}

func synced(mgr ctrl.Manager) healthz.Checker {
	return func(request *http.Request) error {
		ctx, cancel := context.WithTimeout(request.Context(), 500*time.Millisecond)
		defer cancel()
		if !mgr.GetCache().WaitForCacheSync(ctx) {
			return errors.New("the cache is not filled yet")
		}
		return nil
	}
}
