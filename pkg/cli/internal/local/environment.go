package local

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
)

// environment is a container's variables.
type environment map[string]string

var reference = regexp.MustCompile(`\$\$|\$\([^)]*\)`)

// expand follows the kubelet: $$ is a dollar, and a reference to nothing stays as it is.
func (e environment) expand(text string) string {
	return reference.ReplaceAllStringFunc(text, func(match string) string {
		if match == "$$" {
			return "$"
		}
		if value, ok := e[match[2:len(match)-1]]; ok {
			return value
		}
		return match
	})
}

// environment resolves a container's variables from the manifests. It reports the Secrets and ConfigMaps that they lack, and
// goes on, as the shell may set the same variables.
func (r Runner) environment(component string, c corev1.Container) environment {
	env, lacking := environment{}, map[string]bool{}
	for _, source := range c.EnvFrom {
		var values map[string]string
		what := "an empty envFrom"
		if source.SecretRef != nil {
			what, values = "the Secret "+source.SecretRef.Name, r.Values.SecretValues(source.SecretRef.Name)
		} else if source.ConfigMapRef != nil {
			what, values = "the ConfigMap "+source.ConfigMapRef.Name, r.Values.ConfigValues(source.ConfigMapRef.Name)
		}
		if values == nil {
			lacking[what] = true
		}
		for key, value := range values {
			env[source.Prefix+key] = value
		}
	}
	for _, variable := range c.Env {
		value, found := "", false
		switch from := variable.ValueFrom; {
		case from == nil:
			value, found = env.expand(variable.Value), true
		case from.SecretKeyRef != nil:
			value, found = r.Values.SecretValues(from.SecretKeyRef.Name)[from.SecretKeyRef.Key]
		case from.ConfigMapKeyRef != nil:
			value, found = r.Values.ConfigValues(from.ConfigMapKeyRef.Name)[from.ConfigMapKeyRef.Key]
		}
		if found {
			env[variable.Name] = value
		} else if ref := variable.ValueFrom.SecretKeyRef; ref != nil {
			lacking["the entry "+ref.Key+" of the Secret "+ref.Name+", for "+variable.Name] = true
		} else {
			lacking["the value of "+variable.Name] = true
		}
	}
	if len(lacking) > 0 {
		r.Say("The files lack %s, so the %s has only this shell's variables for that.", strings.Join(slices.Sorted(maps.Keys(lacking)), " and "), component)
	}
	return env
}
