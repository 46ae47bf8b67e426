package workload

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"knative.dev/pkg/network"

	"github.com/salver-dev/salver/apis/serving/v1beta1"
	"github.com/salver-dev/salver/pkg/contract"
	"github.com/salver-dev/salver/pkg/runtimes"
)

// tagAndDigest matches the end of an image's name, and not a registry's port.
var tagAndDigest = regexp.MustCompile(`(:[^:/@]+)?(@.+)?$`)

// resolver builds one component's template.
type resolver struct {
	*Template
	isvc      *v1beta1.InferenceService
	component v1beta1.Component
	catalog   runtimes.Catalog
	reader    SecretReader
	path      *field.Path
}

// host is where another of the service's components answers, in any mode.
func (r resolver) host(component string) string {
	return network.GetServiceHostname(r.isvc.Name+"-"+component, r.isvc.Namespace)
}

func (r resolver) addCredentialsFor(c *corev1.Container, uri string) error {
	return r.addCredentials(c, uri, strings.TrimSpace(cmp.Or(r.component.Annotations[secretAnnotation], r.isvc.Annotations[secretAnnotation])), r.reader)
}

// serveModel gives the template its runtime's container, set up to download and serve the model.
func (r resolver) serveModel() error {
	model, path := r.component.Model, r.path.Child(r.component.ModelKey)
	runtime, err := r.selectRuntime()
	if err != nil {
		return RuntimeError{fmt.Errorf("%s: %w", path, err)}
	}
	r.Runtime = runtime.Name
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
	if err := r.requireKeys(&c, runtime, path); err != nil {
		return err
	}
	if model.MultiModel {
		if err := serveMany(&c, model, runtime, path); err != nil {
			return err
		}
	}

	source, err := r.source(&c, runtime, path)
	if err != nil {
		return err
	}
	settings, err := r.settings(&c, source, runtime)
	if err != nil {
		return err
	}
	for _, setting := range settings {
		if HasEnv(&c, setting.Name) {
			return fmt.Errorf("%s: Salver sets %s from the spec: remove it", path.Child("env"), setting.Name)
		}
	}
	// They come first, so that the user's variables can refer to them.
	c.Env = append(settings, c.Env...)

	r.mountScratch(&c, "salver-model", contract.ModelDir)
	r.mountScratch(&c, "salver-tmp", contract.TempDir)
	for _, uri := range r.component.StorageURIs() {
		if err := r.addCredentialsFor(&c, strings.TrimSpace(uri)); err != nil {
			return err
		}
	}
	r.Spec.Containers = []corev1.Container{c}
	return nil
}

func (r resolver) selectRuntime() (runtimes.Runtime, error) {
	if r.component.Graph != nil {
		return r.catalog.SelectForGraph(r.component.Graph)
	}
	return r.catalog.Select(r.component.Model)
}

// source mounts any claim, and returns the variables that say what to serve.
func (r resolver) source(c *corev1.Container, runtime runtimes.Runtime, path *field.Path) ([]corev1.EnvVar, error) {
	if r.component.Graph != nil {
		return r.graphSettings(c, path)
	}
	uri, err := r.mountClaim(c, strings.TrimSpace(r.component.Model.StorageURI), slices.Contains(runtime.Spec.Features, v1beta1.FeatureClaim))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path.Child("storageUri"), err)
	}
	return []corev1.EnvVar{{Name: contract.EnvStorageURI, Value: literal(uri)}}, nil
}

func (r resolver) settings(c *corev1.Container, source []corev1.EnvVar, runtime runtimes.Runtime) ([]corev1.EnvVar, error) {
	settings := []corev1.EnvVar{
		{Name: contract.EnvModelName, Value: r.isvc.Name},
		{Name: contract.EnvModelFormat, Value: literal(runtimes.Format(r.component.Model.ModelFormat))},
	}
	settings = append(append(settings, source...), corev1.EnvVar{Name: contract.EnvPort, Value: strconv.Itoa(int(c.Ports[0].ContainerPort))})
	if r.TimeoutSeconds != nil {
		settings = append(settings, corev1.EnvVar{Name: contract.EnvTimeout, Value: fmt.Sprintf("%ds", *r.TimeoutSeconds)})
	}
	if r.component.Name != v1beta1.Predictor {
		settings = append(settings, corev1.EnvVar{Name: contract.EnvPredictorHost, Value: r.host(v1beta1.Predictor)})
		if protocol := r.component.Model.ProtocolVersion; protocol != "" {
			settings = append(settings, corev1.EnvVar{Name: contract.EnvPredictorProtocol, Value: string(protocol)})
		}
	}
	if r.component.Name == v1beta1.Transformer && r.isvc.Spec.Explainer != nil {
		settings = append(settings, corev1.EnvVar{Name: contract.EnvExplainerHost, Value: r.host(v1beta1.Explainer)})
	}
	features, err := featureSettings(r.component.ComponentSpec, runtime, r.path)
	return append(settings, features...), err
}

// serveContainer gives the template the user's own container. It adds only what KServe's images rely on.
func (r resolver) serveContainer() error {
	in, path := &r.component.Containers[0], r.path.Child("containers").Index(0)
	if r.isvc.Spec.Auth != nil {
		return fmt.Errorf("%s: keys are checked by Salver's own server, and the %s runs your own container: remove auth, or check keys at the ingress", authPath, r.component.Name)
	}
	c := corev1.Container{Name: in.Name}
	if err := overlay(&c, &in.ContainerSpec, path); err != nil {
		return err
	}
	complete(&c)
	if r.component.Name != v1beta1.Predictor {
		defaultArgument(&c, "--model_name", r.isvc.Name)
		defaultArgument(&c, "--predictor_host", r.host(v1beta1.Predictor))
		defaultArgument(&c, "--http_port", strconv.Itoa(int(c.Ports[0].ContainerPort)))
	}
	if i := slices.IndexFunc(c.Env, func(v corev1.EnvVar) bool { return v.Name == contract.EnvOwnStorageURI }); i >= 0 && !isMounted(&c, contract.ModelDir) {
		uri, err := r.mountClaim(&c, c.Env[i].Value, false)
		if err != nil {
			return fmt.Errorf("%s: %s: %w", path.Child("env"), contract.EnvOwnStorageURI, err)
		}
		c.Env[i].Value = uri
		if err := r.addCredentialsFor(&c, uri); err != nil {
			return err
		}
	}
	r.Spec.Containers = []corev1.Container{c}
	return nil
}

func defaultArgument(c *corev1.Container, flag, value string) {
	if !hasFlag(slices.Concat(c.Command, c.Args), flag) {
		c.Args = append(c.Args, flag, value)
	}
}

func hasFlag(args []string, flag string) bool {
	return slices.ContainsFunc(args, func(arg string) bool { return arg == flag || strings.HasPrefix(arg, flag+"=") })
}

// HasEnv reports whether the container sets a variable.
func HasEnv(c *corev1.Container, name string) bool {
	return slices.ContainsFunc(c.Env, func(v corev1.EnvVar) bool { return v.Name == name })
}

// literal keeps the kubelet from expanding $(NAME) in a variable's value.
func literal(value string) string { return strings.ReplaceAll(value, "$", "$$") }
