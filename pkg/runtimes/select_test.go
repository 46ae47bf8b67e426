package runtimes_test

import (
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	"sigs.k8s.io/yaml"

	"github.com/salver-dev/salver/apis/serving/v1beta1"
	"github.com/salver-dev/salver/pkg/runtimes"
)

func runtime(name, format string, auto bool, priority int32) runtimes.Runtime {
	return runtimes.Runtime{Name: name, Spec: v1beta1.ServingRuntimeSpec{SupportedModelFormats: []v1beta1.SupportedModelFormat{
		{ModelFormat: v1beta1.ModelFormat{Name: format}, AutoSelect: auto, Priority: priority},
	}}}
}

func TestSelect(t *testing.T) {
	catalog := runtimes.Catalog{
		Namespaced: []runtimes.Runtime{runtime("local", "onnx", true, 0), runtime("manual", "pmml", false, 0)},
		Cluster: []runtimes.Runtime{
			runtime("low", "xgboost", true, 1), runtime("high", "XGBoost", true, 2), runtime("global", "onnx", true, 9),
			runtime("two", "sklearn", true, 1), runtime("one", "sklearn", true, 1),
		},
	}
	for _, c := range []struct{ format, runtime, want string }{
		{" XGBOOST ", "", "high"},
		{"xgboost", "low", "low"},
		{"onnx", "", "local"},
		{"pmml", "manual", "manual"},
		{"pmml", "", "error: no runtime sets autoSelect for the format \"pmml\": name one of these as runtime: manual"},
		{"sklearn", "", "error: the runtimes one, two have the same priority"},
		{"paddle", "", "error: no runtime loads the format \"paddle\" (the formats there are: onnx, pmml, sklearn, xgboost)"},
		{"onnx", "low", "error: the runtime \"low\" does not load the format \"onnx\" (it loads: xgboost)"},
		{"onnx", "absent", "error: there is no runtime named \"absent\""},
	} {
		got, err := catalog.Select(&v1beta1.ModelSpec{ModelFormat: v1beta1.ModelFormat{Name: c.format}, ModelSource: v1beta1.ModelSource{Runtime: c.runtime}})
		if err != nil {
			got.Name = "error: " + err.Error()
		}
		if !strings.HasPrefix(got.Name, c.want) {
			t.Errorf("format %q, runtime %q: got %s, want %s", c.format, c.runtime, got.Name, c.want)
		}
	}
}

func TestVersionAndProtocolNarrowTheChoice(t *testing.T) {
	g := NewWithT(t)
	var catalog runtimes.Catalog
	g.Expect(yaml.UnmarshalStrict([]byte(`cluster:
- {name: old, spec: {protocolVersions: [v1], supportedModelFormats: [{name: tf, version: "1", autoSelect: true, priority: 2}]}}
- {name: new, spec: {protocolVersions: [v1, v2], supportedModelFormats: [{name: tf, version: "1"}, {name: tf, version: "2", autoSelect: true, priority: 1}]}}
`), &catalog)).To(Succeed())
	for model, want := range map[string]string{
		"modelFormat: {name: tf}":                                    "^old$",
		"modelFormat: {name: tf, version: '2'}":                      "^new$",
		"modelFormat: {name: tf}, protocolVersion: v2":               "^new$",
		"modelFormat: {name: tf, version: '1'}, runtime: new":        "^new$",
		"modelFormat: {name: tf, version: '1'}, protocolVersion: v2": "name one of these as runtime: new",
		"modelFormat: {name: tf, version: '3'}":                      `in version "3"; the nearest are new \(tf 1, tf 2; over \[v1 v2\]\), old`,
		"modelFormat: {name: tf}, protocolVersion: v2, runtime: old": `"old" does not load the format "tf" over the protocol v2`,
	} {
		var spec v1beta1.ModelSpec
		g.Expect(yaml.UnmarshalStrict([]byte("{"+model+"}"), &spec)).To(Succeed())
		picked, err := catalog.Select(&spec)
		if err != nil {
			picked.Name = err.Error()
		}
		g.Expect(picked.Name).To(MatchRegexp(want), model)
	}
}
