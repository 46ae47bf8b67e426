// Package offline gives the cluster's verdict on manifests, and what it would make of them, with no cluster.
package offline

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/salver-dev/salver/apis/serving/v1beta1"
	"github.com/salver-dev/salver/pkg/deployer"
	"github.com/salver-dev/salver/pkg/manifest"
	"github.com/salver-dev/salver/pkg/workload"
)

// maxObjectSize is the largest request that the API server takes.
const maxObjectSize = 3 << 20

// Problem is something wrong with a field, or with a whole document.
type Problem struct {
	Field   string `json:"field,omitempty"`
	Message string `json:"message"`
	// Warning marks what depends on objects that the cluster may have and the files lack.
	Warning bool `json:"warning,omitempty"`
}

func (p Problem) String() string { return strings.TrimPrefix(p.Field+": "+p.Message, ": ") }

// Result is the verdict on one document.
type Result struct {
	*manifest.Document
	// Skipped marks a kind that is not Salver's.
	Skipped  bool
	Problems []Problem

	// Service is set for an InferenceService that the API server would take.
	Service *v1beta1.InferenceService
	// Workloads and Objects are what its first rollout would run and create. They are set if it has no Problems.
	Workloads []workload.Workload
	Objects   []client.Object
}

// Valid reports whether there is nothing worse than a warning.
func (r *Result) Valid() bool {
	return !slices.ContainsFunc(r.Problems, func(p Problem) bool { return !p.Warning })
}

// Cluster is what is assumed of the cluster.
type Cluster struct {
	Deployers   []deployer.Deployer
	DefaultMode string
	// Namespace is that of objects that name none.
	Namespace string
	// Registry and Tag are in the names of the built-in runtimes' images.
	Registry, Tag string
}

// Check judges each document that is not empty, as if all were applied together. It also returns the
// runtimes, Secrets and other objects that they hold.
func (c Cluster) Check(documents []*manifest.Document) ([]*Result, *Store) {
	var results []*Result
	store := newStore(c)
	for _, document := range documents {
		if !document.Empty() {
			r := &Result{Document: document}
			r.Problems = c.admit(r, store)
			results = append(results, r)
		}
	}
	for _, r := range results {
		if r.Service != nil {
			r.Problems = append(r.Problems, c.plan(r, store)...)
		}
		slices.SortStableFunc(r.Problems, func(a, b Problem) int { return cmp.Compare(r.LineOf(a.Field), r.LineOf(b.Field)) })
	}
	return results, store
}

// admit does what the API server does.
func (c Cluster) admit(r *Result, store *Store) []Problem {
	if r.Err != nil {
		return []Problem{{Message: r.Err.Error()}}
	}
	d, problems := identify(r.Document)
	if d == nil {
		if r.Skipped = len(problems) == 0; r.Skipped {
			store.add(r.Object)
		}
		return problems
	}
	if text, _ := json.Marshal(r.Object); len(text) > maxObjectSize {
		return []Problem{{Message: fmt.Sprintf("the API server takes no object of more than %d MiB", maxObjectSize>>20)}}
	}
	object := runtime.DeepCopyJSON(r.Object)
	if problems := d.admit(object); len(problems) > 0 {
		return problems
	}
	if r.GetKind() != "InferenceService" {
		return store.addRuntime(object)
	}
	for _, message := range modePolicy().violations(object) {
		problems = append(problems, parseProblem(message))
	}
	if len(problems) > 0 {
		return problems
	}
	isvc := &v1beta1.InferenceService{}
	if err := runtime.DefaultUnstructuredConverter.FromUnstructured(object, isvc); err != nil {
		return []Problem{{Message: err.Error()}}
	}
	isvc.Namespace = cmp.Or(isvc.Namespace, c.Namespace)
	r.Service = isvc
	return nil
}

// identify returns nil and no problem for another project's kind. One that is nearly Salver's is a mistake.
func identify(d *manifest.Document) (*definition, []Problem) {
	for _, key := range []string{"apiVersion", "kind"} {
		if text, _ := d.Object[key].(string); text == "" {
			if typed := closest(key, slices.Collect(maps.Keys(d.Object))); typed != "" && typed != key {
				return nil, []Problem{{Field: typed, Message: fmt.Sprintf("unknown field: did you mean %q?", key)}}
			}
			return nil, []Problem{{Field: key, Message: "is missing, so this is no Kubernetes object"}}
		}
	}
	ours, kinds := v1beta1.GroupVersion.String(), slices.Sorted(maps.Keys(definitions()))
	found, version := definitions()[d.GetKind()], d.GetAPIVersion()
	switch {
	case version == ours && found == nil:
		return nil, []Problem{{Field: "kind", Message: "Salver has the kinds " + strings.Join(kinds, ", ") + didYouMean(d.GetKind(), kinds)}}
	case version == ours:
		return found, nil
	case found != nil && (strings.HasPrefix(version, "serving.kserve.io/") || strings.HasPrefix(version, "serving.kubeflow.org/")):
		return nil, []Problem{{Field: "apiVersion", Message: "this is KServe's: convert it with salver migrate"}}
	case found != nil || strings.Contains(strings.ToLower(version), "salver.dev"):
		return nil, []Problem{{Field: "apiVersion", Message: "must be " + ours}}
	}
	return nil, nil
}

var leadingPath = regexp.MustCompile(`^((?:spec|metadata)[\w.\[\]]*): `)

// parseProblem takes a message of the policy's or the controller's, most of which start with a path.
func parseProblem(message string) Problem {
	p := Problem{Message: message}
	if found := leadingPath.FindStringSubmatch(message); found != nil {
		p.Field, p.Message = found[1], message[len(found[0]):]
	}
	if found := unknownInside.FindStringSubmatch(p.Message); found != nil {
		p.Field, p.Message = p.Field+"."+found[1], "unknown field: remove it"
		if word := closest(found[3], podFields()); word != "" && word != found[3] {
			p.Message = fmt.Sprintf("unknown field: did you mean %q?", word)
		}
	}
	return p
}
