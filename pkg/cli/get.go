package cli

import (
	"cmp"
	"io"
	"strconv"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/spf13/cobra"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/duration"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/salver-dev/salver/apis/serving/v1beta1"
)

func newGetCommand() *cobra.Command {
	var (
		format, selector string
		everywhere       bool
	)
	cmd := &cobra.Command{Use: "get [NAME...]", Aliases: []string{"list"}, Short: "List InferenceServices"}
	kube := addKubeFlags(cmd)
	cmd.ValidArgsFunction = kube.completeNames
	addChoice(cmd, &format, "output", "o", "the form to print in", "json", "yaml", "wide", "name", "url")
	cmd.Flags().BoolVarP(&everywhere, "all-namespaces", "A", false, "list those of every namespace")
	cmd.Flags().StringVarP(&selector, "selector", "l", "", "list only those with these labels, such as team=risk")
	cmd.RunE = func(cmd *cobra.Command, names []string) error {
		matching, err := labels.Parse(selector)
		if err != nil {
			return usage("--selector: %w", err)
		}
		if len(names) > 0 && (everywhere || selector != "") {
			return usage("give names, or --all-namespaces and --selector")
		}
		c, err := kube.connect()
		if err != nil {
			return err
		}
		if everywhere {
			c.namespace = ""
		}
		services, err := c.find(cmd, names, matching)
		switch {
		case err != nil:
			return err
		case (format == "json" || format == "yaml") && len(names) == 1:
			return printValue(cmd.OutOrStdout(), format, services[0])
		case format == "json" || format == "yaml":
			return printValue(cmd.OutOrStdout(), format, listOf(services))
		case len(services) == 0:
			say(cmd.ErrOrStderr(), "There is no InferenceService in %s.", cmp.Or(c.namespace, "any namespace"))
			return nil
		}
		return printServices(cmd.OutOrStdout(), format, everywhere, services)
	}
	return cmd
}

func (c *cluster) find(cmd *cobra.Command, names []string, matching labels.Selector) ([]*v1beta1.InferenceService, error) {
	var services []*v1beta1.InferenceService
	for _, name := range names {
		s, err := c.service(name)
		if err != nil {
			return nil, err
		}
		isvc, err := s.get(cmd.Context())
		if err != nil {
			return nil, err
		}
		services = append(services, forPrinting(isvc))
	}
	if len(names) > 0 {
		return services, nil
	}
	var list v1beta1.InferenceServiceList
	err := c.client.List(cmd.Context(), &list, client.InNamespace(c.namespace), client.MatchingLabelsSelector{Selector: matching})
	for i := range list.Items {
		services = append(services, forPrinting(&list.Items[i]))
	}
	return services, explain(err)
}

// forPrinting makes a service print as kubectl's does.
func forPrinting(isvc *v1beta1.InferenceService) *v1beta1.InferenceService {
	isvc.SetGroupVersionKind(v1beta1.GroupVersion.WithKind("InferenceService"))
	isvc.ManagedFields = nil
	return isvc
}

// readiness returns the Ready condition, unless it speaks of an older spec.
func readiness(isvc *v1beta1.InferenceService) metav1.Condition {
	if ready := isvc.Status.Condition(v1beta1.ConditionReady); ready != nil && isvc.StatusIsCurrent() {
		return *ready
	}
	return metav1.Condition{Status: metav1.ConditionUnknown, Reason: "NotSeen", Message: notSeenMessage}
}

func age(created metav1.Time) string { return duration.HumanDuration(time.Since(created.Time)) }

func printServices(w io.Writer, format string, everywhere bool, services []*v1beta1.InferenceService) error {
	table := tabwriter.NewWriter(w, 0, 0, 3, ' ', 0)
	row := func(cells ...string) {
		if format != "wide" {
			cells = cells[:len(cells)-2]
		}
		if !everywhere {
			cells = cells[1:]
		}
		say(table, "%s", strings.Join(cells, "\t"))
	}
	if format == "" || format == "wide" {
		row("NAMESPACE", "NAME", "URL", "READY", "REASON", "MODE", "TRAFFIC", "AGE", "PODS", "MESSAGE")
	}
	for _, isvc := range services {
		switch ready, status := readiness(isvc), isvc.Status; format {
		case "name":
			say(w, "inferenceservice.%s/%s", v1beta1.GroupVersion.Group, isvc.Name)
		case "url":
			say(w, "%s", status.URL)
		default:
			row(isvc.Namespace, isvc.Name, status.URL, string(ready.Status), ready.Reason, status.Mode, status.TrafficSummary, age(isvc.CreationTimestamp),
				strconv.Itoa(int(status.Replicas)), strings.Join(strings.Fields(ready.Message), " "))
		}
	}
	return table.Flush()
}
