package offline

import (
	"cmp"
	"fmt"
	"sync"

	"github.com/google/cel-go/cel"
	admissionv1 "k8s.io/api/admissionregistration/v1"
	"k8s.io/apiserver/pkg/cel/environment"
	"sigs.k8s.io/yaml"

	"github.com/salver-dev/salver/config"
)

// policy is config/policy, compiled in the API server's CEL environment.
type policy struct {
	admissionv1.ValidatingAdmissionPolicySpec
	programs map[string]cel.Program
}

var modePolicy = sync.OnceValue(func() policy {
	var stored admissionv1.ValidatingAdmissionPolicy
	err := yaml.Unmarshal(must(config.Files.ReadFile("policy/modes.yaml")), &stored)
	p := policy{must(stored.Spec, err), map[string]cel.Program{}}
	env := must(environment.MustBaseEnvSet(environment.DefaultCompatibilityVersion(), true).StoredExpressionsEnv().
		Extend(cel.Variable("object", cel.DynType), cel.Variable("variables", cel.DynType)))
	compile := func(expression string) {
		ast, issues := env.Compile(cmp.Or(expression, "''"))
		p.programs[expression] = must(env.Program(must(ast, issues.Err())))
	}
	for _, variable := range p.Variables {
		compile(variable.Expression)
	}
	for _, rule := range p.Validations {
		compile(rule.Expression)
		compile(rule.MessageExpression)
	}
	return p
})

// violations returns the messages of the rules that a new InferenceService breaks.
func (p policy) violations(object map[string]any) (messages []string) {
	variables := map[string]any{}
	input := map[string]any{"object": object, "variables": variables}
	for _, variable := range p.Variables {
		variables[variable.Name], _, _ = p.programs[variable.Expression].Eval(input) // an error is a value too
	}
	for _, rule := range p.Validations {
		switch holds, _, err := p.programs[rule.Expression].Eval(input); {
		case err != nil:
			messages = append(messages, "the admission policy cannot judge it: "+err.Error())
		case holds.Value() != true:
			message, _, _ := p.programs[rule.MessageExpression].Eval(input)
			messages = append(messages, cmp.Or(rule.Message, fmt.Sprint(message)))
		}
	}
	return messages
}
