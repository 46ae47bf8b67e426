package workload

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/salver-dev/salver/apis/serving/v1beta1"
	"github.com/salver-dev/salver/pkg/contract"
	"github.com/salver-dev/salver/pkg/runtimes"
)

// tagAndDigest matches the end of an image's name, and not a registry's port.
var tagAndDigest = regexp.MustCompile(`(:[^:/@]+)?(@.+)?$`)

// serveModel gives the template its runtime's container, set up to download and serve the model.
func (t *Template) serveModel(name string, model *v1beta1.ModelSpec, component *v1beta1.ComponentSpec, catalog runtimes.Catalog, path *field.Path) error {
	runtime, err := catalog.Select(model)
	if err != nil {
		return RuntimeError{fmt.Errorf("%s: %w", path, err)}
	}
	t.Runtime = runtime.Name
	base := runtime.Spec.Containers[0]
	c := corev1.Container{Name: base.Name}
	if err := overlay(&c, &base.ContainerSpec, field.NewPath("spec", "containers").Index(0)); err != nil {
		return RuntimeError{fmt.Errorf("the runtime %q is invalid: %w", runtime.Name, err)}
	}
	if err := overlay(&c, &model.ContainerSpec, path); err != nil {
		return err
	}
	if model.RuntimeVersion != "" {
		c.Image = tagAndDigest.ReplaceAllString(c.Image, "") + ":" + model.RuntimeVersion
	}
	complete(&c)

	settings := []corev1.EnvVar{
		{Name: contract.EnvModelName, Value: name},
		{Name: contract.EnvModelFormat, Value: literal(runtimes.Format(model.ModelFormat))},
		{Name: contract.EnvStorageURI, Value: literal(strings.TrimSpace(model.StorageURI))},
		{Name: contract.EnvPort, Value: strconv.Itoa(int(c.Ports[0].ContainerPort))},
	}
	if t.TimeoutSeconds != nil {
		settings = append(settings, corev1.EnvVar{Name: contract.EnvTimeout, Value: fmt.Sprintf("%ds", *t.TimeoutSeconds)})
	}
	features, err := featureSettings(component, runtime, path.Root().Child(v1beta1.Predictor))
	if err != nil {
		return err
	}
	settings = append(settings, features...)
	for _, setting := range settings {
		if HasEnv(&c, setting.Name) {
			return fmt.Errorf("%s: Salver sets %s from the spec: remove it", path.Child("env"), setting.Name)
		}
	}
	// They come first, so that the user's variables can refer to them.
	c.Env = append(settings, c.Env...)

	t.mountScratch(&c, "salver-model", contract.ModelDir)
	t.mountScratch(&c, "salver-tmp", contract.TempDir)
	t.Spec.Containers = []corev1.Container{c}
	return nil
}

// HasEnv reports whether the container sets a variable.
func HasEnv(c *corev1.Container, name string) bool {
	return slices.ContainsFunc(c.Env, func(v corev1.EnvVar) bool { return v.Name == name })
}

// literal keeps the kubelet from expanding $(NAME) in a variable's value.
func literal(value string) string { return strings.ReplaceAll(value, "$", "$$") }

// mountScratch makes dir writable under a read-only root, unless the user mounts a volume there.
func (t *Template) mountScratch(c *corev1.Container, volume, dir string) {
	if slices.ContainsFunc(c.VolumeMounts, func(m corev1.VolumeMount) bool { return strings.TrimRight(m.MountPath, "/") == dir }) {
		return
	}
	c.VolumeMounts = append(c.VolumeMounts, corev1.VolumeMount{Name: volume, MountPath: dir})
	t.Spec.Volumes = append(t.Spec.Volumes, corev1.Volume{
		Name: volume, VolumeSource: corev1.VolumeSource{EmptyDir: &corev1.EmptyDirVolumeSource{}},
	})
}
