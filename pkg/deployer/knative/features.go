package knative

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/salver-dev/salver/apis/serving/v1beta1"
	"github.com/salver-dev/salver/pkg/deployer"
)

// features pairs each error of Knative's webhook with the feature flag that allows the field.
var features = []struct {
	field, flag string
	pattern     *regexp.Regexp
}{
	{"nodeSelector", "nodeselector", disallowed(`spec\.nodeSelector`)},
	{"tolerations", "tolerations", disallowed(`spec\.tolerations`)},
	{"affinity", "affinity", disallowed(`spec\.affinity`)},
	{"topologySpreadConstraints", "topologyspreadconstraints", disallowed(`spec\.topologySpreadConstraints`)},
	{"securityContext", "securitycontext", disallowed(`spec\.securityContext`)},
	{"runtimeClassName", "runtimeclassname", disallowed(`spec\.runtimeClassName`)},
	{"priorityClassName", "priorityclassname", disallowed(`spec\.priorityClassName`)},
	{"env[].valueFrom.fieldRef", "fieldref", disallowed(`valueFrom\.(resourceF|f)ieldRef`)},
	{"volumeMounts[].mountPropagation", "volumes-mount-propagation", regexp.MustCompile(`Volume Mount Propagation support is disabled`)},
	{"volumes[].persistentVolumeClaim", "persistent-volume-claim", regexp.MustCompile(`Persistent volume claim support is disabled`)},
	{"a persistentVolumeClaim that is not readOnly", "persistent-volume-write", regexp.MustCompile(`Persistent volume write support is disabled`)},
	{"volumes[].emptyDir", "volumes-emptydir", regexp.MustCompile(`EmptyDir volume support is disabled`)},
	{"volumes[].hostPath", "volumes-hostpath", regexp.MustCompile(`HostPath volume support is disabled`)},
	{"volumes[].csi", "volumes-csi", regexp.MustCompile(`CSI volume support is disabled`)},
	{"volumes[].image", "volumes-image", regexp.MustCompile(`Image volume support is disabled`)},
}

func disallowed(path string) *regexp.Regexp {
	return regexp.MustCompile(`must not set the field\(s\):[^\n]*` + path + `\b`)
}

var timeoutTooLong = regexp.MustCompile(`expected 0 <= (\d+) <= (\d+): spec\.template\.spec\.timeoutSeconds`)

// explainWebhookError names Knative's settings behind a refusal, which Knative's own message does not.
func explainWebhookError(applyErr error) *deployer.Failure {
	if applyErr == nil {
		return nil
	}
	if match := timeoutTooLong.FindStringSubmatch(applyErr.Error()); match != nil {
		return &deployer.Failure{
			Reason: v1beta1.ReasonRefused,
			Message: fmt.Sprintf("The timeout is %s s, and this Knative allows at most %s s. Lower timeout, raise max-revision-timeout-seconds in the "+
				"ConfigMap config-defaults of knative-serving, or use the annotation %s: raw.", match[1], match[2], v1beta1.ModeAnnotation),
		}
	}
	var needs []string
	for _, feature := range features {
		if feature.pattern.MatchString(applyErr.Error()) {
			needs = append(needs, fmt.Sprintf("%s needs kubernetes.podspec-%s", feature.field, feature.flag))
		}
	}
	if len(needs) == 0 {
		return nil
	}
	return &deployer.Failure{
		Reason: v1beta1.ReasonFeatureDisabled,
		Message: fmt.Sprintf("A Knative feature flag is off: %s. Set it to \"enabled\" in the ConfigMap config-features of knative-serving, "+
			"remove the field, or use the annotation %s: raw.", strings.Join(needs, "; "), v1beta1.ModeAnnotation),
	}
}

// Flag is a key of Knative's ConfigMap config-features, and the field that it allows.
type Flag struct{ Name, Field string }

// FlagsOff returns the flags that Salver's users may need, and that the ConfigMap's data leaves off.
func FlagsOff(data map[string]string) (off []Flag) {
	for _, feature := range features {
		name := "kubernetes.podspec-" + feature.flag
		value, set := data[name]
		if strings.EqualFold(value, "disabled") || !set && feature.flag != "volumes-emptydir" {
			off = append(off, Flag{name, feature.field})
		}
	}
	return off
}
