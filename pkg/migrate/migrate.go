// Package migrate turns KServe's InferenceServices and runtimes into Salver's. It edits the YAML in place,
// so that comments and order last, and it reports each field that does not carry over.
package migrate

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/salver-dev/salver/apis/serving/v1beta1"
	"github.com/salver-dev/salver/pkg/deployer/builtin"
	"github.com/salver-dev/salver/pkg/manifest"
	"github.com/salver-dev/salver/pkg/offline"
)

// Level is how much a finding asks of the user.
type Level int

// The levels, from the mildest.
const (
	// Note: the result runs as it is.
	Note Level = iota
	// Step: the result is valid, but something must be done first.
	Step
	// Failure: there is no result.
	Failure
)

func (l Level) String() string { return [...]string{"note", "step", "error"}[l] }

// Finding says what became of a field, by its path in KServe's document.
type Finding struct {
	Level Level
	offline.Problem
}

// Options say where the copy goes.
type Options struct {
	// Suffix is added to each InferenceService's name. Namespace replaces the documents' own.
	Suffix, Namespace string
	// KServeMode is the mode that KServe gives a service that names none, in its words or Salver's.
	KServeMode string
}

// Result is what became of one document.
type Result struct {
	*manifest.Document
	// Output is the document to write: converted, as it was if it is not KServe's, or else as a comment.
	Output string
	// KServe is false for an unrelated document.
	KServe   bool
	Findings []Finding
}

// Level returns the level of the most severe finding.
func (r Result) Level() (level Level) {
	for _, f := range r.Findings {
		level = max(level, f.Level)
	}
	return level
}

// conversion is the work on one document.
type conversion struct {
	Options
	*Result
	root yamlField
	// runtimes are the user's own among the documents.
	runtimes []yamlField
	// trainedModels are those among the documents.
	trainedModels []yamlField
	// mode is Salver's name for the service's mode.
	mode string
	// omitted is the comment above a document that Salver has no need of.
	omitted string
}

// Convert returns a result for each document.
func Convert(documents []*manifest.Document, options Options) ([]Result, error) {
	if modes[strings.ToLower(options.KServeMode)] == "" && options.KServeMode != "" {
		return nil, fmt.Errorf("%q is none of KServe's modes Knative, Serverless, Standard and RawDeployment", options.KServeMode)
	}
	var own, trained []yamlField
	for _, d := range documents {
		if isKServe(d) && strings.HasSuffix(d.GetKind(), "ServingRuntime") && !comesWithKServe(d.GetName()) {
			own = append(own, yamlField{node: expand(d.Root(), false)})
		}
		if isKServe(d) && d.GetKind() == kindTrainedModel {
			trained = append(trained, yamlField{node: expand(d.Root(), false)})
		}
	}
	results, origins := make([]Result, len(documents)), map[string]string{}
	for i, d := range documents {
		results[i] = Result{Document: d, Output: original(d), KServe: isKServe(d)}
		c := conversion{Options: options, Result: &results[i], runtimes: own, trainedModels: trained}
		switch {
		case d.Err != nil:
			c.report(Failure, yamlField{}, "%v", d.Err)
		case c.KServe:
			key := d.GetKind() + " " + d.GetName()
			if origin, taken := origins[key]; taken && origin != d.GetNamespace() && options.Namespace != "" {
				c.report(Failure, yamlField{path: "metadata.name"}, "its copy would replace that of the namespace %q: convert the two with different suffixes", origin)
				break
			}
			origins[key] = d.GetNamespace()
			c.convert()
		}
		if c.Level() == Failure {
			c.Findings = slices.DeleteFunc(c.Findings, func(f Finding) bool { return f.Level != Failure })
			c.Output = commentOut("salver migrate could not convert this document:", original(d))
		}
		slices.SortStableFunc(c.Findings, func(a, b Finding) int { return cmp.Compare(d.LineOf(a.Field), d.LineOf(b.Field)) })
	}
	return results, nil
}

func isKServe(d *manifest.Document) bool {
	group, _, _ := strings.Cut(strings.ToLower(d.GetAPIVersion()), "/")
	if group == "" {
		return strings.EqualFold(d.GetKind(), "InferenceService")
	}
	return (group == "serving.kserve.io" || group == "serving.kubeflow.org") && !strings.HasSuffix(d.GetKind(), "List")
}

func (c *conversion) convert() {
	document := expand(c.Node, true)
	c.root = yamlField{node: document.Content[0]}
	_, version, _ := strings.Cut(c.GetAPIVersion(), "/")
	switch kind := c.GetKind(); {
	case kind == kindTrainedModel:
		c.trainedModel()
	case kind == kindGraph:
		c.graph()
	case kind == kindMeshPredictor:
		c.meshPredictor()
	case offline.Schema(kind) == nil:
		c.report(Failure, c.root.get("kind"), "Salver has only InferenceService, ServingRuntime and ClusterServingRuntime: keep this one on KServe")
	case version != "v1beta1" && version != "v1alpha1" || c.root.get("spec", "default").exists():
		c.report(Failure, c.root.get("apiVersion"), "KServe itself does not read this form: rewrite it as serving.kserve.io/v1beta1, with spec.predictor")
	case kind == "InferenceService":
		c.service()
	default:
		c.runtime()
	}
	if c.omitted != "" {
		c.Output = commentOut(c.omitted, c.Output)
	}
	if c.omitted != "" || c.Level() == Failure {
		return
	}
	c.root.get("apiVersion").set(v1beta1.GroupVersion.String())
	c.dropUnknown(c.root, offline.Schema(c.GetKind()))
	if c.Output = encode(document); c.Level() < Failure {
		c.check()
	}
}

// check runs the checks of salver validate on the result.
func (c *conversion) check() {
	cluster := offline.Cluster{Deployers: builtin.Deployers(), DefaultMode: builtin.DefaultMode, Namespace: "default"}
	results, _ := cluster.Check(manifest.Parse(c.File, []byte(c.Output)))
	for _, r := range results {
		for _, p := range r.Problems {
			if !p.Warning {
				c.Findings = append(c.Findings, Finding{Failure, p})
			}
		}
	}
}

func (c *conversion) report(level Level, at yamlField, format string, args ...any) {
	c.Findings = append(c.Findings, Finding{level, offline.Problem{Field: at.path, Message: fmt.Sprintf(format, args...)}})
}

// drop removes a field, if it is there, and says why.
func (c *conversion) drop(level Level, at yamlField, format string, args ...any) {
	if at = at.reload(); at.node != nil {
		c.report(level, at, "removed: "+format, args...)
		at.remove()
	}
}

func original(d *manifest.Document) string {
	if d.Item > 0 {
		return encode(expand(d.Node, true))
	}
	if text := strings.TrimPrefix(strings.TrimPrefix(d.Text, " "), "\n"); strings.TrimSpace(text) != "" {
		return strings.TrimSuffix(text, "\n") + "\n"
	}
	return ""
}

func encode(document *yaml.Node) string {
	var text bytes.Buffer
	encoder := yaml.NewEncoder(&text)
	encoder.SetIndent(2)
	if err := cmp.Or(encoder.Encode(document), encoder.Close()); err != nil {
		return err.Error() // the check of the result then fails
	}
	return text.String()
}

// lineBreaks are all that end a comment in YAML 1.1.
var lineBreaks = strings.NewReplacer("\n", "\n# ", "\r", "\n# ", "\u0085", "\n# ", "\u2028", "\n# ", "\u2029", "\n# ")

func commentOut(title, text string) string {
	printable := strings.Map(func(r rune) rune {
		if r < ' ' && !strings.ContainsRune("\t\n\r", r) || r >= 0x7f && r < 0xa0 || r == 0xfeff || r == 0xfffe || r == 0xffff {
			return '?'
		}
		return r
	}, strings.TrimSuffix(text, "\n"))
	return "# " + lineBreaks.Replace(title+"\n"+printable) + "\n"
}
