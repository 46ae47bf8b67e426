package install

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/version"
	"k8s.io/client-go/discovery"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/salver-dev/salver/apis/serving/v1beta1"
	"github.com/salver-dev/salver/pkg/deployer/builtin"
	"github.com/salver-dev/salver/pkg/deployer/knative"
	"github.com/salver-dev/salver/pkg/deployer/raw"
	"github.com/salver-dev/salver/pkg/validation"
)

// oldestKubernetes is the first with ValidatingAdmissionPolicy v1.
var oldestKubernetes = version.MajorMinor(1, 30)

func (s Settings) mode() string { return cmp.Or(s.DefaultMode, builtin.DefaultMode) }

// Survey says what the cluster has for Salver, and fails if that is not enough.
func (in Installer) Survey(ctx context.Context, apis discovery.DiscoveryInterface, s Settings) error {
	server, err := apis.ServerVersion()
	if err != nil {
		return err
	}
	if v, err := version.ParseGeneric(server.GitVersion); err != nil || v.LessThan(oldestKubernetes) {
		return fmt.Errorf("the cluster has Kubernetes %s, and Salver needs %s or later", server.GitVersion, oldestKubernetes)
	}
	groups, err := apis.ServerGroups()
	if err != nil {
		return err
	}
	has := func(group string) bool {
		return slices.ContainsFunc(groups.Groups, func(g metav1.APIGroup) bool { return g.Name == group })
	}
	row := func(name, format string, args ...any) { in.Say("%-16s%s", name+":", fmt.Sprintf(format, args...)) }
	mode := s.mode()

	row("Kubernetes", "%s", server.GitVersion)
	switch {
	case has("serving.knative.dev"):
		in.surveyKnative(ctx, row)
	case mode == knative.Mode:
		row("Knative", "not installed, so only services with serving.mode: %s run. Install it, or give --default-mode %[1]s", raw.Mode)
	default:
		row("Knative", "not installed, so there are no canaries and no scale to zero")
	}
	if !has("metrics.k8s.io") {
		row("metrics-server", "not installed, so raw mode stays at minReplicas")
	}
	if has("serving.kserve.io") {
		row("KServe", "installed too. Say sisvc to kubectl, as isvc is ambiguous")
	}
	row("Default mode", "%s", mode)
	row("Namespaces", "%s", cmp.Or(strings.Join(s.Namespaces, ", "), "all"))
	return nil
}

// Forewarn names the services that a change of settings moves to another mode, or out of the manager's sight.
func (in Installer) Forewarn(ctx context.Context, before, after Settings) error {
	var services v1beta1.InferenceServiceList
	if err := in.Client.List(ctx, &services); err != nil && !absent(err) {
		return err
	}
	sees := func(s Settings, namespace string) bool {
		return len(s.Namespaces) == 0 || slices.Contains(s.Namespaces, namespace)
	}
	for _, isvc := range services.Items {
		name, mode := client.ObjectKeyFromObject(&isvc), validation.Mode(&isvc, after.mode())
		if !sees(after, isvc.Namespace) {
			if sees(before, isvc.Namespace) {
				in.Say("%s keeps its pods, but is no longer looked after, and its status stays as it is.", name)
			}
			continue
		}
		for _, d := range builtin.Deployers() {
			if d.Describe().Mode != mode || mode == validation.Mode(&isvc, before.mode()) {
				continue
			}
			if err := validation.Check(&isvc, d.Describe()); err != nil {
				in.Say("%s serves as before, but stalls until it is mended: %v", name, err)
			} else {
				in.Say("%s switches to %s mode.", name, mode)
			}
		}
	}
	return nil
}

func (in Installer) surveyKnative(ctx context.Context, row func(name, format string, args ...any)) {
	var maps corev1.ConfigMapList
	err := in.Client.List(ctx, &maps, client.MatchingFields{"metadata.name": "config-features"}, client.MatchingLabels{"app.kubernetes.io/name": "knative-serving"})
	if err != nil || len(maps.Items) == 0 {
		row("Knative", "installed, but its ConfigMap config-features cannot be read")
		return
	}
	features := maps.Items[0]
	row("Knative", "installed, version %s", cmp.Or(features.Labels["app.kubernetes.io/version"], "unknown"))
	if off := knative.FlagsOff(features.Data); len(off) > 0 {
		row("Flags off", "in %s/config-features; each bars a field in Knative mode", features.Namespace)
		for _, flag := range off {
			in.Say("  %-46s%s", flag.Name, flag.Field)
		}
	}
}
