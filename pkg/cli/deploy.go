package cli

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"github.com/spf13/cobra"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/salver-dev/salver/apis/serving/v1beta1"
	"github.com/salver-dev/salver/internal/apikey"
	"github.com/salver-dev/salver/pkg/cli/internal/reach"
	"github.com/salver-dev/salver/pkg/deployer/builtin"
	"github.com/salver-dev/salver/pkg/manifest"
	"github.com/salver-dev/salver/pkg/offline"
	"github.com/salver-dev/salver/pkg/runtimes"
)

func newDeployCommand() *cobra.Command {
	var (
		d            deployFlags
		output       string
		dryRun, wait bool
		timeout      time.Duration
	)
	cmd := &cobra.Command{
		Use:   "deploy NAME URI",
		Short: "Serve a stored model, or give a service a new one, and wait until it is ready",
		Long:  "Serve a stored model, or give a service a new one, and wait until it is ready. A service that exists keeps all that is not given.",
		Example: "  salver deploy churn s3://models/churn/v1 --format xgboost --secret s3-credentials\n" +
			"  salver deploy churn s3://models/churn/v2 --canary 10\n" +
			"  salver deploy churn models:/churn@champion --canary 10\n" +
			"  salver deploy search hf://Xenova/all-MiniLM-L6-v2\n" +
			"  salver deploy stores s3://models/stores --format xgboost --multi-model",
		Args: cobra.ExactArgs(2),
	}
	kube := addKubeFlags(cmd)
	cmd.ValidArgsFunction = kube.completeNames
	d.add(cmd)
	cmd.Flags().BoolVar(&dryRun, "dry-run", false, "print the manifest of a new service, and ask no cluster")
	cmd.Flags().BoolVar(&wait, "wait", true, "wait until the model serves")
	cmd.Flags().DurationVar(&timeout, "timeout", 0, "how long to wait; 0 for no limit")
	addOutput(cmd, &output)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		d.uri = strings.TrimSpace(args[1])
		if err := d.pinVersion(cmd.Context(), cmd.ErrOrStderr()); err != nil {
			return err
		}
		d.catalog, d.runsOnONNX = builtInCatalog, func() bool { return hubHasONNX(cmd.Context(), d.uri) }
		if dryRun {
			return d.print(cmd, args[0], *kube.Namespace, output)
		}
		s, err := kube.service(args[0])
		if err != nil {
			return err
		}
		d.catalog = func() runtimes.Catalog { return s.catalog(cmd.Context()) }
		progress := cmd.OutOrStdout()
		if output != "" {
			progress = cmd.ErrOrStderr()
		}
		done, err := d.submit(cmd, s)
		if err != nil {
			return err
		}
		if say(progress, "%s", done); wait {
			if err = s.wait(cmd.Context(), progress, timeout); err == nil {
				s.sayWarnings(cmd.Context(), cmd.ErrOrStderr())
			}
		}
		if err != nil || output == "" {
			return err
		}
		isvc, err := s.get(cmd.Context())
		if err != nil {
			return err
		}
		return printValue(cmd.OutOrStdout(), output, forPrinting(isvc))
	}
	return cmd
}

// sayWarnings asks a pod of the new model, as the service's URL may lead to a transformer or to the model before.
// The deployment has succeeded whether or not that pod can be reached. A multi-model service is not asked, as
// that would load its models.
func (s *service) sayWarnings(ctx context.Context, out io.Writer) {
	ctx, cancel := context.WithTimeout(ctx, 5*time.Second)
	defer cancel()
	isvc, err := s.get(ctx)
	if err != nil || servesMany(isvc.Spec.Components()[0]) || formatOf(&isvc.Spec.Predictor) == "gguf" {
		return
	}
	if secret := isvc.Spec.KeysSecret(); secret != "" {
		ctx = reach.WithKey(ctx, cmp.Or(s.ownKey(ctx, secret), apikey.Clean(os.Getenv(keyVariable))))
	}
	forwarder := reach.PortForwarder{Config: s.config, Core: s.core, Service: isvc, Component: v1beta1.Predictor}
	pod, err := forwarder.ForwardToLatest(ctx)
	if err != nil {
		return
	}
	if server, err := pod.OfService(ctx, isvc.Name); err == nil {
		if err := server.CheckKey(ctx); err != nil {
			say(out, "The model's warnings cannot be shown without a key. Set %s, or see salver logs %s.", keyVariable, isvc.Name)
		}
		state := server.State(ctx)
		if model, _ := isvc.Spec.Predictor.ResolvedModel(); state.WhyPython != "" && model != nil && runtimes.Format(model.ModelFormat) == pickled {
			say(out, "Python serves the model, and not the native engine: %s", state.WhyPython)
		}
		for _, warning := range state.Warnings {
			say(out, "Warning: %s", warning)
		}
	}
}

func (d *deployFlags) newService(name, namespace string) (*v1beta1.InferenceService, error) {
	isvc := &v1beta1.InferenceService{ObjectMeta: metav1.ObjectMeta{Name: name, Namespace: namespace}}
	if d.flags.Changed("canary") && d.percentage != 100 {
		return nil, usage("a new service has no model to share requests with: deploy %s without --canary first", name)
	}
	return forPrinting(isvc), d.change(isvc)
}

func (d *deployFlags) print(cmd *cobra.Command, name, namespace, output string) error {
	isvc, err := d.newService(name, namespace)
	if err != nil {
		return err
	}
	text, err := json.Marshal(isvc)
	if err != nil {
		return err
	}
	results, _ := offline.Cluster{Deployers: builtin.Deployers(), DefaultMode: builtin.DefaultMode}.Check(manifest.Parse("", text))
	if !results[0].Valid() {
		return errors.New(results[0].Problems[0].String())
	}
	return printValue(cmd.OutOrStdout(), output, isvc)
}

// multiModelHint also tells a user who did not give --multi-model that the service has kept it.
func multiModelHint(isvc *v1beta1.InferenceService) string {
	if !servesMany(isvc.Spec.Components()[0]) {
		return ""
	}
	return fmt.Sprintf("\nEach folder or file under the URI is a model. To call one, run salver predict %s --model-name MODEL -d FILE.", isvc.Name)
}

func (d *deployFlags) submit(cmd *cobra.Command, s *service) (done string, err error) {
	err = s.edit(cmd.Context(), func(isvc *v1beta1.InferenceService) error {
		before, _ := json.Marshal(isvc)
		err := d.change(isvc)
		after, _ := json.Marshal(isvc)
		switch percentage := isvc.Spec.Predictor.CanaryTrafficPercent; {
		case string(before) == string(after):
			done = fmt.Sprintf("%s is unchanged. To download the model again, run salver rollout restart %[1]s.", isvc.Name)
		case percentage != nil:
			done = fmt.Sprintf("Updated %s, as a canary with %d%% of the requests.", isvc.Name, *percentage)
		default:
			done = fmt.Sprintf("Updated %s.", isvc.Name)
		}
		done += multiModelHint(isvc)
		return err
	})
	if !apierrors.IsNotFound(err) {
		return done, err
	}
	isvc, err := d.newService(s.key.Name, s.key.Namespace)
	if err != nil {
		return "", err
	}
	return fmt.Sprintf("Created %s.", isvc.Name) + multiModelHint(isvc), s.client.Create(cmd.Context(), isvc, fieldOwner)
}
