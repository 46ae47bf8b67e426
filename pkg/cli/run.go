package cli

import (
	"context"
	"io"
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/salver-dev/salver/apis/serving/v1beta1"
	"github.com/salver-dev/salver/pkg/cli/internal/local"
	"github.com/salver-dev/salver/pkg/contract"
	"github.com/salver-dev/salver/pkg/offline"
	"github.com/salver-dev/salver/predictors/container"
)

// namesComponent leaves a path such as ./a=b alone.
var namesComponent = regexp.MustCompile(`^[a-z]+=`)

func newRunCommand() *cobra.Command {
	var (
		runner local.Runner
		name   string
		uris   []string
	)
	cmd := &cobra.Command{
		Use:   "run -f FILE",
		Short: "Run an InferenceService on this machine, and print its URL",
		Long: "Run an InferenceService on this machine, and print its URL. Each component is a process with the containers' own server.\n\n" +
			"Secrets and ConfigMaps come from the files. The processes also get this shell's variables, such as a store's credentials.",
		Example: "  salver run -f churn.yaml --storage-uri ./model.json",
	}
	c := addCheckFlags(cmd)
	flags := cmd.Flags()
	flags.StringVar(&name, "name", "", "which service to run, if the files have several")
	flags.StringArrayVar(&uris, "storage-uri", nil, "a file or URI in place of the predictor's, or COMPONENT=URI, or NODE=URI for a graph; may be repeated")
	flags.StringToStringVar(&runner.Services, "service", nil, "NAME=URL of a service that a graph calls; may be repeated")
	flags.StringVar(&runner.Keys, contract.KeysFlag, "", "a folder with a file for each caller, in place of the Secret of spec.auth")
	flags.StringVar(&runner.Host, "host", "127.0.0.1", "the address to listen on")
	flags.Uint16Var(&runner.Port, "port", contract.Port, "the port to listen on; 0 picks a free one")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		results, store, err := c.check(cmd, args)
		if err != nil {
			return err
		}
		r, err := chooseService(cmd, results, name)
		if err != nil {
			return err
		}
		if runner.URIs, runner.NodeURIs, err = replacedURIs(r.Service, uris); err != nil {
			return err
		}
		runner.Values = store.In(r.Service.Namespace)
		runner.Say = sayTo(cmd.ErrOrStderr())
		return runner.Run(cmd.Context(), r.Service, r.Workloads, func(url string) { say(cmd.OutOrStdout(), "%s", url) })
	}
	return cmd
}

// replacedURIs reads the values of --storage-uri.
func replacedURIs(isvc *v1beta1.InferenceService, uris []string) (components, nodes map[string]string, err error) {
	components, nodes = map[string]string{}, map[string]string{}
	graph := isvc.Spec.Predictor.Graph
	for _, uri := range uris {
		name, rest, _ := strings.Cut(uri, "=")
		if graph != nil && rest != "" && slices.ContainsFunc(graph.Nodes, func(n v1beta1.GraphNode) bool { return n.Name == name && n.Model != nil }) {
			nodes[name] = rest
			continue
		}
		if !namesComponent.MatchString(uri) {
			name, rest = v1beta1.Predictor, uri
		}
		switch _, known := isvc.Spec.Component(name); {
		case graph != nil && (!known || name == v1beta1.Predictor):
			return nil, nil, usage("--storage-uri: %s is a graph: give NODE=URI, for a node that has a model", isvc.Name)
		case !known:
			return nil, nil, usage("--storage-uri: %s has no component %q", isvc.Name, name)
		}
		components[name] = rest
	}
	return components, nodes, nil
}

func chooseService(cmd *cobra.Command, results []*offline.Result, name string) (*offline.Result, error) {
	var (
		names  []string
		chosen []*offline.Result
	)
	for _, r := range results {
		if r.GetKind() == "InferenceService" {
			if names = append(names, r.GetName()); name == "" || r.GetName() == name {
				chosen = append(chosen, r)
			}
		} else if printProblems(cmd, r) > 0 {
			return nil, exitWith(cmd, exitFailed)
		}
	}
	switch {
	case len(names) == 0:
		return nil, errNoService
	case len(chosen) != 1:
		return nil, usage("the files have the services %s: pick one with --name, or give only its file", strings.Join(names, ", "))
	case printProblems(cmd, chosen[0]) > 0:
		return nil, exitWith(cmd, exitFailed)
	}
	return chosen[0], nil
}

// newContainerCommand is what run starts. It stops when its input closes, and so never outlives run.
func newContainerCommand() *cobra.Command {
	return &cobra.Command{
		Use: local.ContainerCommand, Hidden: true, DisableFlagParsing: true,
		RunE: func(cmd *cobra.Command, args []string) error {
			ctx, stop := context.WithCancel(cmd.Context())
			go func() {
				defer stop()
				_, _ = io.Copy(io.Discard, cmd.InOrStdin())
			}()
			if container.Run(ctx, args) != nil {
				return exitWith(cmd, exitFailed)
			}
			return nil
		},
	}
}
