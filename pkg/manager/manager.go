// Package manager runs Salver's controller. It is the entry point of cmd/manager, and of any program
// that adds a mode of its own.
package manager

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"strings"
	"sync/atomic"
	"time"

	"k8s.io/client-go/rest"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	metricsserver "sigs.k8s.io/controller-runtime/pkg/metrics/server"

	"github.com/salver-dev/salver/pkg/controller"
	"github.com/salver-dev/salver/pkg/deployer"
)

// Options configures Run. The zero value runs with no leader election, metrics or probes, and calls no service.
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
	// ProbeAddresses holds Ready back until a service's address answers. The manager must run in the cluster for it.
	ProbeAddresses bool
	// Pods, if it is not nil, opens the connections to pods' inner ports, for a manager outside the cluster's network.
	Pods controller.Dialer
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
	flags.BoolVar(&o.ProbeAddresses, "probe-addresses", true, "call a service's address before reporting it as ready")
	flags.StringVar(&o.MetricsAddress, "metrics-bind-address", ":8080", "where to serve /metrics; empty for nowhere")
	flags.StringVar(&o.HealthAddress, "health-probe-bind-address", ":8081", "where to serve /healthz and /readyz; empty for nowhere")
}

// Run reconciles InferenceServices with the given deployers until ctx ends. It waits for an API server that
// is away, and for a lease that it has lost. It logs through controller-runtime's logger.
func Run(ctx context.Context, options Options, deployers ...deployer.Deployer) (err error) {
	if len(deployers) == 0 {
		return errors.New("give at least one deployer")
	}
	if options.Config == nil {
		if options.Config, err = ctrl.GetConfig(); err != nil {
			return fmt.Errorf("connecting to the cluster: %w", err)
		}
	}
	api, err := newAPIServer(options.Config)
	if err != nil {
		return fmt.Errorf("connecting to the cluster: %w", err)
	}
	var ready atomic.Bool
	stop, err := serveEndpoints(options, &ready)
	if err != nil {
		return err
	}
	defer stop()

	// Each term starts with new caches. The old ones would be slow to notice that the API server is back.
	for api.await(ctx) {
		led, err := runTerm(ctx, options, deployers, &ready)
		if ctx.Err() != nil || !led && api.answers(ctx) {
			return err
		}
		ctrl.Log.Error(err, "the manager has stopped working, and will start again")
		time.Sleep(retryPeriod)
	}
	return nil
}

// runTerm runs a manager until it fails or loses the lease. It reports whether that had become the leader.
func runTerm(ctx context.Context, options Options, deployers []deployer.Deployer, ready *atomic.Bool) (led bool, err error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer ready.Store(false)
	mgr, err := newManager(options, deployers)
	if err != nil {
		return false, fmt.Errorf("connecting to the cluster (are Salver's CRDs installed?): %w", err)
	}
	settings := controller.Options{DefaultMode: cmp.Or(options.DefaultMode, deployers[0].Describe().Mode), ProbeAddresses: options.ProbeAddresses, Pods: options.Pods}
	if err := errors.Join(controller.SetupWithOptions(ctx, mgr, settings, deployers), mgr.Add(readyOnSync{ready})); err != nil {
		return false, err
	}
	err = mgr.Start(ctx)
	select {
	case <-mgr.Elected():
		return true, err
	default:
		return false, err
	}
}

// readyOnSync is started when the caches are full, on the leader and the others alike.
type readyOnSync struct{ ready *atomic.Bool }

func (readyOnSync) NeedLeaderElection() bool { return false }

func (o readyOnSync) Start(ctx context.Context) error {
	o.ready.Store(ctx.Err() == nil)
	return nil
}

func newManager(options Options, deployers []deployer.Deployer) (ctrl.Manager, error) {
	scheme, err := deployer.NewScheme(deployers...)
	if err != nil {
		return nil, err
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
	return ctrl.NewManager(options.Config, ctrl.Options{
		Scheme:                        scheme,
		Cache:                         cacheOptions,
		Metrics:                       metricsserver.Options{BindAddress: "0"},
		LeaderElection:                options.LeaderElection,
		LeaderElectionID:              "salver-manager",
		LeaderElectionNamespace:       options.LeaderElectionNamespace,
		LeaderElectionReleaseOnCancel: true,
	})
}
