package offline

import (
	"cmp"
	"io/fs"
	"maps"
	"slices"
	"sync"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/yaml"

	"github.com/salver-dev/salver/apis/serving/v1beta1"
	"github.com/salver-dev/salver/config"
	"github.com/salver-dev/salver/pkg/deployer"
	"github.com/salver-dev/salver/pkg/install"
	"github.com/salver-dev/salver/pkg/runtimes"
	"github.com/salver-dev/salver/pkg/workload"
)

// Store stands in for the cluster. It has the built-in runtimes, and what the files bring.
type Store struct {
	namespace string
	scheme    *runtime.Scheme
	// runtimes are by namespace, which is "" for the cluster's.
	runtimes   map[string][]runtimes.Runtime
	secrets    map[types.NamespacedName]*corev1.Secret
	configMaps map[types.NamespacedName]*corev1.ConfigMap
	accounts   map[types.NamespacedName]*corev1.ServiceAccount
}

// BuiltIn returns the runtimes that come with Salver.
func BuiltIn() (all []runtimes.Runtime) {
	for _, r := range builtIn() {
		all = append(all, runtimes.Runtime{Name: r.Name, Spec: *r.Spec.DeepCopy()})
	}
	return all
}

var builtIn = sync.OnceValue(func() (all []v1beta1.ClusterServingRuntime) {
	for _, file := range must(fs.Glob(config.Files, "runtimes/*.yaml")) {
		var r v1beta1.ClusterServingRuntime
		if err := yaml.Unmarshal(must(config.Files.ReadFile(file)), &r); must(r.Name, err) != "" {
			all = append(all, r)
		}
	}
	return all
})

func newStore(c Cluster) *Store {
	shipped := BuiltIn()
	for _, r := range shipped {
		container := &r.Spec.Containers[0]
		container.Image = install.Settings{Registry: c.Registry, Tag: c.Tag}.Image(container.Image)
	}
	return &Store{
		namespace: c.Namespace, scheme: must(deployer.NewScheme(c.Deployers...)), runtimes: map[string][]runtimes.Runtime{"": shipped},
		secrets: map[types.NamespacedName]*corev1.Secret{}, configMaps: map[types.NamespacedName]*corev1.ConfigMap{},
		accounts: map[types.NamespacedName]*corev1.ServiceAccount{},
	}
}

func (s *Store) add(object map[string]any) {
	switch object["kind"] {
	case "Secret":
		keep(s, s.secrets, object)
	case "ConfigMap":
		keep(s, s.configMaps, object)
	case "ServiceAccount":
		keep(s, s.accounts, object)
	}
}

// keep stores an object of another project's kind, and skips one that cannot be decoded.
func keep[T any, P interface {
	*T
	metav1.Object
}](s *Store, objects map[types.NamespacedName]P, object map[string]any) {
	if typed := P(new(T)); runtime.DefaultUnstructuredConverter.FromUnstructured(object, typed) == nil {
		objects[types.NamespacedName{Namespace: cmp.Or(typed.GetNamespace(), s.namespace), Name: typed.GetName()}] = typed
	}
}

func (s *Store) addRuntime(object map[string]any) []Problem {
	var r v1beta1.ServingRuntime
	err := runtime.DefaultUnstructuredConverter.FromUnstructured(object, &r)
	if err == nil {
		err = workload.CheckRuntime(r.Spec)
	}
	if err != nil {
		return []Problem{parseProblem(err.Error())}
	}
	namespace := ""
	if r.Kind == "ServingRuntime" {
		namespace = cmp.Or(r.Namespace, s.namespace)
	}
	others := slices.DeleteFunc(s.runtimes[namespace], func(other runtimes.Runtime) bool { return other.Name == r.Name })
	s.runtimes[namespace] = append(others, runtimes.Runtime{Name: r.Name, Spec: r.Spec})
	return nil
}

func (s *Store) catalog(namespace string) runtimes.Catalog {
	return runtimes.Catalog{Namespaced: s.runtimes[namespace], Cluster: s.runtimes[""]}
}

// In returns one namespace of the store.
func (s *Store) In(namespace string) Namespace { return Namespace{s, namespace} }

// Namespace is a workload.SecretReader that also has the values.
type Namespace struct {
	store *Store
	name  string
}

func (n Namespace) key(name string) types.NamespacedName {
	return types.NamespacedName{Namespace: n.name, Name: name}
}

// Account implements workload.SecretReader.
func (n Namespace) Account(name string) (*corev1.ServiceAccount, error) {
	return n.store.accounts[n.key(name)], nil
}

// Secret implements workload.SecretReader.
func (n Namespace) Secret(name string) (*workload.Secret, error) {
	secret := n.store.secrets[n.key(name)]
	if secret == nil {
		return nil, nil
	}
	return &workload.Secret{Name: name, Annotations: secret.Annotations, Keys: slices.Collect(maps.Keys(n.SecretValues(name)))}, nil
}

// SecretValues returns nil for a Secret that the files lack.
func (n Namespace) SecretValues(name string) map[string]string {
	secret := n.store.secrets[n.key(name)]
	if secret == nil {
		return nil
	}
	values := map[string]string{}
	for key, value := range secret.Data {
		values[key] = string(value)
	}
	maps.Copy(values, secret.StringData)
	return values
}

// ConfigValues returns nil for a ConfigMap that the files lack.
func (n Namespace) ConfigValues(name string) map[string]string {
	if found := n.store.configMaps[n.key(name)]; found != nil {
		return found.Data
	}
	return nil
}
