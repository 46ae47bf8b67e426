package cli

import (
	"cmp"
	"errors"
	"path"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/salver-dev/salver/apis/serving/v1beta1"
	"github.com/salver-dev/salver/pkg/contract"
	"github.com/salver-dev/salver/pkg/runtimes"
)

// formatOfEnding leaves out the endings that several libraries use, such as .json and .txt.
var formatOfEnding = map[string]string{
	".ubj": "xgboost", ".onnx": "onnx", ".joblib": "sklearn", ".pkl": "sklearn", ".skops": "sklearn", ".pt": "pytorch", ".pt2": "pytorch", ".py": "python",
	".cbm": "catboost", ".gguf": "gguf", ".salver": exported,
}

// exported is the format that salver export makes of the format pickled.
const exported, pickled = "salver", "sklearn"

// deployFlags is deploy's flags. One that is not given leaves its field as it is.
type deployFlags struct {
	flags                        *pflag.FlagSet
	uri, format, runtime, image  string
	mode, account, secret, auth  string
	cpu, memory                  string
	minimum, maximum, percentage int32
	env, args                    []string
	multiModel                   bool
	// These are asked only for a model that may need a runtime by name.
	catalog    func() runtimes.Catalog
	runsOnONNX func() bool
}

func (d *deployFlags) add(cmd *cobra.Command) {
	d.flags = cmd.Flags()
	d.flags.StringVar(&d.format, "format", "", "the model's format, such as xgboost; by default the service's, or the file's ending decides")
	d.flags.BoolVar(&d.multiModel, "multi-model", false, "serve each folder or file under the URI as a model of its own; --multi-model=false goes back to one model")
	addChoice(cmd, &d.mode, "mode", "", "how to run it", modeNames()...)
	d.flags.StringVar(&d.secret, "secret", "", "a Secret whose keys become variables, such as the store's credentials")
	d.flags.StringVar(&d.auth, "auth", "", "let in only callers who have a key in this Secret, which salver keys add makes")
	d.flags.StringVar(&d.account, "service-account", "", "the pods' ServiceAccount")
	d.flags.StringVar(&d.runtime, "runtime", "", "the runtime; by default the format selects it")
	d.flags.StringVar(&d.image, "image", "", "an image in place of the runtime's")
	d.flags.Int32Var(&d.minimum, "min-replicas", 1, "the fewest pods; 0 lets it sleep")
	d.flags.Int32Var(&d.maximum, "max-replicas", 0, "the most pods")
	d.flags.Int32Var(&d.percentage, "canary", 0, "give the new model this percentage until it is promoted; 100 ends a canary")
	d.flags.StringVar(&d.cpu, "cpu", "", "the CPU to request, such as 500m")
	d.flags.StringVar(&d.memory, "memory", "", "the memory to request, and the limit, such as 1Gi")
	d.flags.StringArrayVar(&d.env, "env", nil, "a variable, as NAME=VALUE; may be repeated")
	d.flags.StringArrayVar(&d.args, "arg", nil, "an argument of the server's, as in --arg=--output=predict_proba; together they replace the old ones, but for --name")
}

func (d *deployFlags) change(isvc *v1beta1.InferenceService) error {
	p := &isvc.Spec.Predictor
	before := formatOf(p)
	model, err := d.model(isvc)
	if err != nil {
		return err
	}
	// An unset shell variable must not open the service.
	if d.flags.Changed("auth") && d.auth == "" {
		return usage("--auth needs a Secret's name. To let anyone call, run: %s", patchAuth(client.ObjectKey{Namespace: cmp.Or(isvc.Namespace, "default"), Name: isvc.Name}, "null"))
	}
	model.StorageURI = d.uri
	for flag, set := range map[string]func(){
		"runtime":         func() { model.Runtime = d.runtime },
		"multi-model":     func() { model.MultiModel = d.multiModel },
		"image":           func() { model.Image = d.image },
		"arg":             func() { model.Args = d.replaceArgs(model.Args) },
		"service-account": func() { p.ServiceAccountName = d.account },
		"auth":            func() { isvc.Spec.Auth = &v1beta1.Auth{SecretName: d.auth} },
		"min-replicas":    func() { p.MinReplicas = &d.minimum },
		"max-replicas":    func() { p.MaxReplicas = &d.maximum },
		"canary":          func() { p.CanaryTrafficPercent = &d.percentage },
		"mode":            func() { metav1.SetMetaDataAnnotation(&isvc.ObjectMeta, v1beta1.ModeAnnotation, d.mode) },
	} {
		if d.flags.Changed(flag) {
			set()
		}
	}
	if format := formatOf(p); format != before {
		d.nameRuntime(model, format)
	}
	if d.percentage == 100 {
		p.CanaryTrafficPercent = nil
	}
	if model.MultiModel && !d.flags.Changed("multi-model") && d.formatOfURI() != "" {
		return usage("%s serves many models, and the URI looks like one model's file: give --multi-model=false to serve only that, or --multi-model if it is a folder", isvc.Name)
	}
	if store := contract.Store(d.uri); (store == "" || store == "file") && model.Image == "" && len(model.VolumeMounts) == 0 {
		return usage("the cluster cannot read %s on this machine: upload the model and give its URI, such as s3://BUCKET/PATH, or try it here with salver serve", d.uri)
	}
	err = errors.Join(d.setVariables(&model.ContainerSpec), d.setResources(&model.ContainerSpec))
	d.passTracking(&model.ContainerSpec)
	return err
}

func formatOf(p *v1beta1.PredictorSpec) string {
	if model, _ := p.ResolvedModel(); model != nil {
		return runtimes.Format(model.ModelFormat)
	}
	return ""
}

// formatOfURI is empty unless the URI ends as a model's file does.
func (d *deployFlags) formatOfURI() string {
	location, _, _ := strings.Cut(d.uri, "?")
	if at := strings.LastIndex(location, ":"); contract.Store(d.uri) == contract.HuggingFace && at > len("hf:") {
		location = location[:at] // a revision follows
	}
	return formatOfEnding[strings.ToLower(path.Ext(location))]
}

// assumedFormat is the service's own, except that a service follows the URI between a pickle and its export.
func (d *deployFlags) assumedFormat(current *v1beta1.ModelSpec, annotations map[string]string) string {
	switch own, ending := runtimes.Format(current.ModelFormat), d.formatOfURI(); {
	case contract.Store(d.uri) == contract.MLflow && ending == "":
		return "mlflow"
	case own == exported && ending == pickled:
		return pickled
	case own == exported && ending == "" && d.uri != current.StorageURI:
		return cmp.Or(annotations[v1beta1.ExportedFromAnnotation], own)
	// A runtime or an image that was chosen for pickles stays, as Salver's own reads an export under either format.
	case own == pickled && ending == exported && current.Runtime+current.RuntimeVersion+current.Image == "" && current.Command == nil:
		return exported
	default:
		return cmp.Or(current.ModelFormat.Name, ending)
	}
}

// replaceArgs keeps the model's name, which is part of the path that clients call.
func (d *deployFlags) replaceArgs(old []string) []string {
	isName := func(arg string) bool { return strings.HasPrefix(arg, "--name=") }
	args := slices.DeleteFunc(slices.Clone(d.args), func(arg string) bool { return arg == "" })
	if i := slices.IndexFunc(old, isName); i >= 0 && !slices.ContainsFunc(args, isName) {
		args = append(args, old[i])
	}
	return args
}

// model returns the predictor's to edit. It keeps a shorthand key while the format stays.
func (d *deployFlags) model(isvc *v1beta1.InferenceService) (*v1beta1.ModelSource, error) {
	p := &isvc.Spec.Predictor
	if len(p.Containers) > 0 {
		return nil, errors.New("the service runs a container of its own, and no stored model: edit its manifest")
	}
	if p.Graph != nil {
		return nil, errors.New("the service is a graph, which one model would replace: change a node's storageUri in its manifest")
	}
	current, _ := p.ResolvedModel()
	current = cmp.Or(current, &v1beta1.ModelSpec{})
	format := strings.ToLower(cmp.Or(strings.TrimSpace(d.format), d.assumedFormat(current, isvc.Annotations)))
	if strings.EqualFold(strings.TrimSpace(d.format), exported) {
		delete(isvc.Annotations, v1beta1.ExportedFromAnnotation)
	}
	if format == "" && contract.Store(d.uri) == contract.HuggingFace {
		format = "huggingface"
	}
	if format == "" {
		return nil, usage("the URI does not tell the model's format: give --format, such as xgboost, lightgbm, sklearn or onnx")
	}
	for _, shorthand := range p.Shorthands() {
		if *shorthand != nil && format == current.ModelFormat.Name {
			return *shorthand, nil
		}
		*shorthand = nil
	}
	if p.Model = current; !strings.EqualFold(format, current.ModelFormat.Name) {
		// The runtime and the image that ran an exported model have no Python.
		if runtimes.Format(current.ModelFormat) == exported {
			p.Model.Runtime, p.Model.RuntimeVersion, p.Model.Image, p.Model.Command = "", "", "", nil
		}
		if p.Model.Runtime == libraryRuntimes[runtimes.Format(current.ModelFormat)] {
			p.Model.Runtime = ""
		}
		p.Model.ModelFormat = v1beta1.ModelFormat{Name: format}
	}
	return &p.Model.ModelSource, nil
}

func (d *deployFlags) setVariables(c *v1beta1.ContainerSpec) error {
	if d.secret != "" && !slices.ContainsFunc(c.EnvFrom, func(from corev1.EnvFromSource) bool { return from.SecretRef != nil && from.SecretRef.Name == d.secret }) {
		c.EnvFrom = append(c.EnvFrom, corev1.EnvFromSource{SecretRef: &corev1.SecretEnvSource{LocalObjectReference: corev1.LocalObjectReference{Name: d.secret}}})
	}
	for _, pair := range d.env {
		name, value, ok := strings.Cut(pair, "=")
		if !ok || name == "" {
			return usage("--env takes NAME=VALUE")
		}
		if i := slices.IndexFunc(c.Env, func(v corev1.EnvVar) bool { return v.Name == name }); i >= 0 {
			c.Env[i] = corev1.EnvVar{Name: name, Value: value}
		} else {
			c.Env = append(c.Env, corev1.EnvVar{Name: name, Value: value})
		}
	}
	return nil
}

func (d *deployFlags) setResources(c *v1beta1.ContainerSpec) error {
	for name, text := range map[corev1.ResourceName]string{corev1.ResourceCPU: d.cpu, corev1.ResourceMemory: d.memory} {
		if text == "" {
			continue
		}
		amount, err := resource.ParseQuantity(text)
		if err != nil || amount.Sign() <= 0 {
			return usage("--%s is %q: give an amount such as 500m for CPU, or 1Gi for memory", name, text)
		}
		set := func(list *corev1.ResourceList) {
			if *list == nil {
				*list = corev1.ResourceList{}
			}
			(*list)[name] = amount
		}
		c.Resources = cmp.Or(c.Resources, &v1beta1.Resources{})
		if set(&c.Resources.Requests); name == corev1.ResourceMemory {
			set(&c.Resources.Limits)
		}
	}
	return nil
}
