package migrate

import (
	"cmp"
	"slices"
	"strings"
)

// unneededFlags are the flags of KServe's Python servers that Salver's server has no use for.
var unneededFlags = []string{
	"--http_port", "--grpc_port", "--enable_grpc", "--max_threads", "--max_asyncio_workers", "--nthread", "--enable_docs_url",
	"--enable_latency_logging", "--configure_logging", "--log_config_file", "--access_log_format", "--framework",
}

// toBuiltIn moves a model from one of KServe's servers to Salver's.
func (c *conversion) toBuiltIn(model yamlField, format, runtime string) {
	many, naming := !model.get("multiModel").unset(), "the model has the service's name"
	if many {
		naming = "each model has its folder's name"
	}
	if field := model.get("runtime"); field.exists() {
		c.report(Note, field, "%s is now %s", field.text(), runtime)
		if field.text() == "kserve-mlserver" {
			c.report(Note, field, "a model-settings.json is not read: %s, and its format decides how it is loaded", naming)
		}
		field.set(runtime)
	}
	switch format {
	case "sklearn":
		where := "beside the model"
		if many {
			where = "directly under storageUri"
		}
		c.report(Note, model, "a pickle needs the scikit-learn that saved it: if %s has another, pin yours in a requirements.txt %s", runtime, where)
	case "onnx":
		c.report(Note, model, "ONNX Runtime serves it, and not Triton: the folder must hold one model, config.pbtxt is not read, and %s", naming)
	}
	c.drop(Note, model.get("runtimeVersion"), "it was a tag of KServe's image")
	for _, key := range []string{"image", "command"} {
		c.drop(Step, model.get(key), "%s takes its place: if it did more than KServe's server, write a model.py, or put it under containers", runtime)
	}
	for _, resource := range slices.Concat(model.get("resources", "limits").fields(), model.get("resources", "requests").fields()) {
		if strings.HasSuffix(resource.key, "/gpu") && !resource.unset() {
			c.report(Step, resource, "%s uses only the CPU: remove the GPU, or name a runtime such as triton", runtime)
		}
	}
	for _, port := range model.get("ports").items() {
		c.drop(Note, port, "Salver's server has HTTP and gRPC on one port")
	}
	for _, key := range []string{"readinessProbe", "livenessProbe", "startupProbe"} {
		c.drop(Note, model.get(key), "%s has probes of its own", runtime)
	}
	if version := model.get("protocolVersion"); version.text() == "grpc-v1" {
		c.drop(Step, version, "Salver's server speaks gRPC only in V2: change the clients")
	}

	args := c.translateArgs(model.get("args"), runtime)
	for _, variable := range model.get("env").items() {
		switch name := variable.get("name").text(); {
		case name == "PREDICT_PROBA" && format == "sklearn" && strings.EqualFold(variable.get("value").text(), "true"):
			args = append(args, "--output=predict_proba")
			c.drop(Note, variable, "it is now the argument --output=predict_proba")
		case name == "PREDICT_PROBA" && variable.get("value").exists():
			c.drop(Note, variable, "it had no effect")
		case name == "PREDICT_PROBA" || strings.HasPrefix(name, "MLSERVER_"):
			c.drop(Step, variable, "Salver's server does not read %s: see docs/reference/serving.md for its settings", name)
		}
	}
	if c.Suffix != "" && !many && !slices.ContainsFunc(args, func(arg string) bool { return strings.HasPrefix(arg, "--name=") }) {
		args = append(args, "--name="+c.GetName())
		c.report(Note, model, "the model is still called %s, so clients change only the host", c.GetName())
	}
	if len(args) > 0 {
		model.get("args").add(args...)
	}
}

// translateArgs removes each argument, and returns those that Salver's server is to have.
func (c *conversion) translateArgs(list yamlField, runtime string) (args []string) {
	for words := list.items(); len(words) > 0; {
		flag := words[:flagLength(words)]
		words = words[len(flag):]
		name, _, _ := strings.Cut(flag[0].text(), "=")
		switch value := flagValue(flag); {
		case name == "--model_name":
			args = append(args, "--name="+value)
			c.report(Note, flag[0], "%s is now --name", name)
		case name == "--workers" && runtime == "salver-python":
			args = append(args, "--workers="+value)
		case slices.Contains(unneededFlags, name) || name == "--workers" || name == "--model_dir" && strings.TrimRight(value, "/") == "/mnt/models":
			c.report(Note, flag[0], "removed: Salver's server has no need of %s", name)
		default:
			c.report(Step, flag[0], "removed: Salver's server does not take %.64s: see docs/reference/serving.md for its settings", name)
		}
		for _, word := range flag {
			word.remove()
		}
	}
	return args
}

// flagLength is 2 for --name value, and 1 for anything else.
func flagLength(words []yamlField) int {
	if first := words[0].text(); len(words) > 1 && strings.HasPrefix(first, "-") && !strings.Contains(first, "=") && !strings.HasPrefix(words[1].text(), "-") {
		return 2
	}
	return 1
}

func flagValue(flag []yamlField) string {
	_, value, _ := strings.Cut(flag[0].text(), "=")
	return cmp.Or(value, flag[len(flag)-1].text())
}

// findFlag returns the one or two words of a flag.
func findFlag(list yamlField, name string) []yamlField {
	words := list.items()
	for i, word := range words {
		if word.text() == name || strings.HasPrefix(word.text(), name+"=") {
			return words[i : i+flagLength(words[i:])]
		}
	}
	return nil
}

func (c *conversion) dropFlag(list yamlField, name, why string) {
	for i, word := range findFlag(list.reload(), name) {
		if word.remove(); i == 0 {
			c.report(Note, word, "removed %s: %s", name, why)
		}
	}
}
