package workload

import (
	"fmt"
	"path"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/salver-dev/salver/apis/serving/v1beta1"
	"github.com/salver-dev/salver/pkg/contract"
	"github.com/salver-dev/salver/pkg/runtimes"
)

// keysVolume marks the pods that ask for keys.
const keysVolume = "salver-spec-auth"

var authPath = field.NewPath("spec", "auth")

// KeysSecret returns the name of the Secret whose keys a pod asks for, or "" if anyone may call it.
func KeysSecret(pod *corev1.PodSpec) string {
	for _, volume := range pod.Volumes {
		if volume.Name == keysVolume && volume.Secret != nil {
			return volume.Secret.SecretName
		}
	}
	return ""
}

// requireKeys makes the container ask every caller for a key, if the service has any.
func (r resolver) requireKeys(c *corev1.Container, runtime runtimes.Runtime, at *field.Path) error {
	secret, flag := r.isvc.Spec.KeysSecret(), "--"+contract.KeysFlag
	if secret == "" {
		return nil
	}
	isKey := func(header string) bool { return strings.EqualFold(header, "Authorization") }
	switch logger := r.component.Logger; {
	case !slices.Contains(runtime.Spec.Features, v1beta1.FeatureAuth):
		return lacksFeature(runtime, authPath)
	case len(r.component.Model.Command) > 0:
		return fmt.Errorf("%s: only Salver's own server checks the keys of spec.auth, and this may run another: remove one of the two", at.Child("command"))
	case hasFlag(c.Args, flag):
		return fmt.Errorf("%s: Salver sets %s from spec.auth: remove it", at.Child("args"), flag)
	case slices.ContainsFunc(c.VolumeMounts, func(m corev1.VolumeMount) bool {
		return strings.HasPrefix(path.Clean(m.MountPath)+"/", contract.KeysDir+"/")
	}):
		return fmt.Errorf("%s: the keys of spec.auth are mounted at %s: move your volume", at.Child("volumeMounts"), contract.KeysDir)
	case logger != nil && slices.ContainsFunc(logger.MetadataHeaders, isKey):
		return fmt.Errorf("%s: keys are never logged: remove Authorization, as each event names its caller", r.path.Child("logger", "metadataHeaders"))
	}
	for _, probe := range []*corev1.Probe{c.ReadinessProbe, c.LivenessProbe, c.StartupProbe} {
		if probe == nil || probe.HTTPGet == nil || probe.HTTPGet.Port.IntVal != c.Ports[0].ContainerPort {
			continue
		}
		if asked := path.Clean("/" + probe.HTTPGet.Path); asked != contract.LivePath && asked != contract.ReadyPath {
			return fmt.Errorf("%s: a probe has no key, so it cannot get %.64q: use %s or %s", at, asked, contract.ReadyPath, contract.LivePath)
		}
	}
	// The flag goes before the user's arguments, because their last flag could otherwise take it as its value.
	c.Args = slices.Insert(c.Args, len(runtime.Spec.Containers[0].Args), flag+"="+contract.KeysDir)
	// The kubelet empties an optional volume whose Secret has gone, and leaves any other as it was.
	r.mount(c, corev1.VolumeMount{Name: keysVolume, MountPath: contract.KeysDir, ReadOnly: true},
		corev1.VolumeSource{Secret: &corev1.SecretVolumeSource{SecretName: secret, Optional: new(true)}})
	return nil
}
