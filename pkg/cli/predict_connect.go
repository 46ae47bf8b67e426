package cli

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/salver-dev/salver/apis/serving/v1beta1"
	"github.com/salver-dev/salver/pkg/cli/internal/local"
	"github.com/salver-dev/salver/pkg/cli/internal/reach"
)

// serveHere starts a process for --model, and makes that the URL.
func (p *predictFlags) serveHere(cmd *cobra.Command) (stop func(), err error) {
	p.url, stop, err = local.Model(cmd.Context(), "model", p.local.args(p.location), p.csv.Say)
	if err == nil {
		for _, warning := range reach.At(p.url, local.Name).State(cmd.Context()).Warnings {
			say(cmd.ErrOrStderr(), "Warning: %s", warning)
		}
	}
	return stop, err
}

// connect returns the model to call, and the component that has it. A port-forward lasts as long as ctx.
func (p *predictFlags) connect(ctx context.Context, name string, explains bool) (server *reach.Server, component string, err error) {
	if p.url != "" {
		if !strings.Contains(p.url, "://") {
			p.url = "http://" + p.url
		}
		server = reach.At(strings.TrimRight(p.url, "/"), cmp.Or(p.model, name))
	} else if server, component, err = p.inCluster(ctx, name, explains); err != nil {
		return nil, "", err
	}
	if err := server.CheckKey(ctx); err != nil {
		return nil, "", err
	}
	if p.model == "" && server.ServesMany(ctx) {
		server, err = chooseModel(ctx, server, name)
	}
	return server, component, err
}

func (p *predictFlags) inCluster(ctx context.Context, name string, explains bool) (*reach.Server, string, error) {
	s, err := p.kube.service(name)
	if err != nil {
		return nil, "", err
	}
	isvc, err := s.get(ctx)
	if err != nil {
		return nil, "", err
	}
	if ready := readiness(isvc); !isvc.Status.IsTrue(v1beta1.ConditionServing) {
		return nil, "", fmt.Errorf("%s is not serving: %s: %s", isvc.Name, ready.Reason, ready.Message)
	}
	predictor := isvc.Status.Components[v1beta1.Predictor]
	p.duringCanary.Store(predictor.Template != predictor.BaselineTemplate)
	component, address := isvc.Spec.Front(), isvc.Status.URL
	// Only a Python transformer passes :explain on.
	if t := isvc.Spec.Transformer; explains && isvc.Spec.Explainer != nil && (t == nil || t.Python == nil) {
		component, address = v1beta1.Explainer, isvc.Status.Components[v1beta1.Explainer].URL
	} else if len(isvc.Status.Components[component].Traffic) == 0 {
		component = v1beta1.Predictor // a new transformer has not taken the address yet
	}
	if p.side != "" {
		traffic := isvc.Status.Components[component].Traffic
		i := slices.IndexFunc(traffic, func(t v1beta1.TrafficTarget) bool { return t.Tag == p.side && t.URL != "" })
		if i < 0 {
			return nil, "", fmt.Errorf("%s has no side %s, as no canary of its %s is ready: leave --side out", isvc.Name, p.side, component)
		}
		address = traffic[i].URL
	}
	server := &reach.Server{URL: address}
	if p.via == "port-forward" || p.via == "" && !reach.IsListening(ctx, address) {
		forwarder := reach.PortForwarder{Config: s.config, Core: s.core, Service: isvc, Component: component, Tag: p.side, Say: p.csv.Say}
		if server, err = forwarder.Forward(ctx); err != nil {
			return nil, "", fmt.Errorf("opening a port-forward to the %s: %w", component, err)
		}
	}
	if p.model != "" {
		server, err = server.OfModel(ctx, p.model)
	} else {
		server, err = server.OfService(ctx, isvc.Name)
	}
	return server, component, err
}

// namesShown is how many models an error names.
const namesShown = 5

// chooseModel takes the command's NAME for one of many models, as --url does for a single one. It never
// picks the only model that there is, as a script would then break with the second.
func chooseModel(ctx context.Context, server *reach.Server, name string) (*reach.Server, error) {
	names, err := server.Models(ctx)
	if err != nil {
		return nil, fmt.Errorf("%s serves many models, so give --model-name. Listing them failed: %w", name, err)
	}
	if slices.Contains(names, name) {
		return server.WithModel(name), nil
	}
	some := cmp.Or(strings.Join(names[:min(len(names), namesShown)], ", "), "none at present")
	if len(names) > namesShown {
		some += fmt.Sprintf(" and %d more", len(names)-namesShown)
	}
	return nil, usage("%s serves many models: say which to call with --model-name. It has %s", name, some)
}
