package offline

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/salver-dev/salver/apis/serving/v1beta1"
	"github.com/salver-dev/salver/internal/mlregistry"
	"github.com/salver-dev/salver/pkg/contract"
	"github.com/salver-dev/salver/pkg/runtimes"
)

var (
	resourceNames = []string{"cpu", "memory", "ephemeral-storage"}
	schemes       = []string{contract.S3, contract.GCS, contract.Azure, "https", contract.HuggingFace, contract.OCI, contract.PVC}
	// leastBytes is far less than any server starts in.
	leastBytes = resource.MustParse("1Mi")
)

// FindMistakes reports fields that the cluster would accept but with which no pod could run. checkArgs validates the serving
// container's arguments.
func (r *Result) FindMistakes(checkArgs func([]string) error) {
	if r.Service == nil {
		return
	}
	if value, found, _ := unstructured.NestedFieldNoCopy(r.Object, "spec", "predictor", "rollout"); found && value == nil {
		r.Problems = append(r.Problems, Problem{Field: "spec.predictor.rollout", Message: "has no value, so nothing is judged: write rollout: {} for the defaults"})
	}
	if value, found, _ := unstructured.NestedFieldNoCopy(r.Object, "spec", "auth"); found && value == nil {
		r.Problems = append(r.Problems, Problem{Field: "spec.auth", Message: "has no value, so anyone may call: write auth: {secretName: NAME}"})
	}
	for i, component := range r.Service.Spec.Components() {
		field, container := "spec."+component.Name+".containers[0]", (*v1beta1.ContainerSpec)(nil)
		if model := component.Model; model == nil {
			container = &component.Containers[0].ContainerSpec
		} else {
			field, container = "spec."+component.Name+"."+component.ModelKey, &model.ContainerSpec
			// Another project's server has other flags, and may fetch other URIs.
			ours := i < len(r.Workloads) && len(model.Command) == 0 &&
				slices.ContainsFunc(BuiltIn(), func(runtime runtimes.Runtime) bool { return runtime.Name == r.Workloads[i].Candidate.Runtime })
			if ours {
				r.checkURIs(field, component)
			}
			// The kubelet fills a variable in, another image may be another release, and llama-server has flags of its own.
			known := ours && runtimes.Format(model.ModelFormat) != "gguf" && model.Image+model.RuntimeVersion == "" && !strings.Contains(strings.Join(model.Args, " "), "$(")
			if err := checkArgs(model.Args); known && err != nil {
				r.Problems = append(r.Problems, Problem{Field: field + ".args", Message: err.Error()})
			}
		}
		if resources := container.Resources; resources != nil {
			r.checkResources(field+".resources.requests.", resources.Requests)
			r.checkResources(field+".resources.limits.", resources.Limits)
		}
	}
}

func (r *Result) checkURIs(field string, component v1beta1.Component) {
	check := func(field, uri string) {
		if why := unfetchable(strings.TrimSpace(uri), component.Model); why != "" {
			r.Problems = append(r.Problems, Problem{Field: field + ".storageUri", Message: why})
		}
	}
	if component.Graph == nil {
		check(field, component.Model.StorageURI)
		return
	}
	r.checkCases()
	for i, node := range component.Graph.Nodes {
		if node.Model != nil {
			check(fmt.Sprintf("%s.nodes[%d].model", field, i), node.Model.StorageURI)
		}
	}
}

func unfetchable(uri string, model *v1beta1.ModelSpec) string {
	switch store := contract.Store(uri); {
	case store == contract.MLflow:
		if _, err := mlregistry.Parse(uri); err != nil {
			return err.Error()
		}
	case store == "" && !path.IsAbs(uri), (store == "" || store == "file") && model.Image == "" && len(model.VolumeMounts) == 0:
		return "no pod can read a path on your machine: upload the model and give its URI, such as s3://BUCKET/PATH. To try it here, use salver run"
	case !slices.Contains(append([]string{"", "file", contract.HTTP}, schemes...), store):
		return fmt.Sprintf("no pod can fetch from %.16s://: use one of %s, or MLflow's models:/ and runs:/%s", store, strings.Join(schemes, ", "), didYouMean(store, schemes))
	}
	return ""
}

func (r *Result) checkResources(field string, list corev1.ResourceList) {
	for _, name := range slices.Sorted(maps.Keys(list)) {
		switch amount, key := list[name], string(name); {
		case strings.Contains(key, "/") || strings.HasPrefix(key, corev1.ResourceHugePagesPrefix):
		case !slices.Contains(resourceNames, key):
			r.Problems = append(r.Problems, Problem{
				Field: field + key, Message: "unknown resource: use " + strings.Join(resourceNames, ", ") + ", or a name such as nvidia.com/gpu" + didYouMean(key, resourceNames),
			})
		case name != corev1.ResourceCPU && !amount.IsZero() && amount.Cmp(leastBytes) < 0:
			r.Problems = append(r.Problems, Problem{
				Field: field + key, Message: fmt.Sprintf("%s is %g bytes: write megabytes as 512Mi, and gigabytes as 2Gi", &amount, amount.AsApproximateFloat64()),
			})
		}
	}
}
