package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/cli-runtime/pkg/genericclioptions"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/salver-dev/salver/apis/serving/v1beta1"
	"github.com/salver-dev/salver/pkg/deployer"
)

// kubeFlags are kubectl's flags for reaching a cluster.
type kubeFlags struct{ *genericclioptions.ConfigFlags }

// addKubeFlags adds all of kubectl's flags, and shows only the usual ones in the help.
func addKubeFlags(cmd *cobra.Command) kubeFlags {
	kube, all := genericclioptions.NewConfigFlags(true), pflag.NewFlagSet("", pflag.ContinueOnError)
	kube.AddFlags(all)
	all.VisitAll(func(flag *pflag.Flag) {
		flag.Hidden = !slices.Contains([]string{"namespace", "context", "kubeconfig"}, flag.Name)
	})
	cmd.PersistentFlags().AddFlagSet(all)
	k := kubeFlags{kube}
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc("namespace", func(cmd *cobra.Command, _ []string, _ string) ([]string, cobra.ShellCompDirective) {
		return k.names(cmd, &corev1.NamespaceList{}), cobra.ShellCompDirectiveNoFileComp
	}))
	return k
}

// cluster is a connection to the cluster that the flags name.
type cluster struct {
	client    client.WithWatch
	core      kubernetes.Interface
	config    *rest.Config
	namespace string
}

func (k kubeFlags) connect() (*cluster, error) {
	// Unlike kubectl, it does not try localhost:8080, where a local model may be listening.
	if raw, err := k.ToRawKubeConfigLoader().RawConfig(); err == nil && len(raw.Clusters) == 0 && *k.APIServer == "" {
		if _, err := rest.InClusterConfig(); err != nil {
			return nil, exitError{exitNoAccess, errors.New("no cluster is configured: set " + clientcmd.RecommendedConfigPathEnvVar + ", or give --kubeconfig")}
		}
	}
	config, err := k.ToRESTConfig()
	if err != nil {
		return nil, exitError{exitNoAccess, err}
	}
	config.QPS = -1
	c := &cluster{config: config}
	if c.namespace, _, err = k.ToRawKubeConfigLoader().Namespace(); err != nil {
		return nil, err
	}
	scheme, err := deployer.NewScheme()
	if err != nil {
		return nil, err
	}
	if c.core, err = kubernetes.NewForConfig(config); err != nil {
		return nil, err
	}
	c.client, err = client.NewWithWatch(config, client.Options{Scheme: scheme})
	return c, err
}

// service takes NAME, or isvc/NAME as kubectl's users write it.
func (c *cluster) service(name string) (*service, error) {
	if kind, rest, ok := strings.Cut(name, "/"); ok {
		switch strings.TrimSuffix(strings.ToLower(kind), "."+v1beta1.GroupVersion.Group) {
		case "isvc", "sisvc", "inferenceservice", "inferenceservices":
			name = rest
		default:
			return nil, usage("%q is not an InferenceService: give NAME or isvc/NAME", name)
		}
	}
	return &service{cluster: c, key: client.ObjectKey{Namespace: c.namespace, Name: name}}, nil
}

func (k kubeFlags) service(name string) (*service, error) {
	c, err := k.connect()
	if err != nil {
		return nil, err
	}
	return c.service(name)
}

// completeNames offers the namespace's services.
func (k kubeFlags) completeNames(cmd *cobra.Command, given []string, _ string) (names []string, _ cobra.ShellCompDirective) {
	if len(given) == 0 || strings.Contains(cmd.Use, "...") {
		names = k.names(cmd, &v1beta1.InferenceServiceList{})
	}
	return names, cobra.ShellCompDirectiveNoFileComp
}

// names lists objects' names for shell completion, which has no way to show an error.
func (k kubeFlags) names(cmd *cobra.Command, list client.ObjectList) (names []string) {
	ctx, cancel := context.WithTimeout(cmd.Context(), 3*time.Second)
	defer cancel()
	if c, err := k.connect(); err == nil && c.client.List(ctx, list, client.InNamespace(c.namespace)) == nil {
		_ = meta.EachListItem(list, func(item runtime.Object) error {
			names = append(names, item.(client.Object).GetName())
			return nil
		})
	}
	return names
}

// explain adds advice to the error for a missing CRD.
func explain(err error) error {
	if meta.IsNoMatchError(err) {
		return fmt.Errorf("the cluster has no Salver: run salver install (%w)", err)
	}
	return err
}
