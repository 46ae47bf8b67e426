package main

import (
	"slices"
	"strings"
)

// borrowed are the fields whose types come from Kubernetes. In full their descriptions, repeated under every
// shorthand key and component, would take the InferenceService CRD past the size that "kubectl apply" can store.
var borrowed = []string{"env", "envFrom", "volumeMounts", "tolerations", "imagePullSecrets", "conditions"}

// trim rewrites every description in node, and drops those that only repeat another field's. A description that says "takes
// X's other fields" drops all beneath it. The graph keeps those of nodes and runtime, which are its own.
func trim(node any, rewrite func(string) string) {
	switch node := node.(type) {
	case []any:
		for _, item := range node {
			trim(item, rewrite)
		}
	case map[string]any:
		description, described := node["description"].(string)
		if described {
			node["description"] = rewrite(description)
			if node["description"] == "" {
				delete(node, "description")
			}
		}
		if strings.Contains(description, "'s other fields") {
			rewrite = func(string) string { return "" }
		}
		if fields, ok := node["properties"].(map[string]any); ok && strings.Contains(description, "model's fields for the container") {
			for name, field := range fields {
				if name != "nodes" && name != "runtime" {
					trim(field, func(string) string { return "" })
				}
			}
		}
		for key, child := range node {
			if field, ok := child.(map[string]any); ok && slices.Contains(borrowed, key) {
				trim(field["items"], func(text string) string { return firstSentence(rewrite(text)) })
			}
			trim(child, rewrite)
		}
	}
}

func unwrap(text string) string { return strings.Join(strings.Fields(text), " ") }

func firstSentence(text string) string {
	if end := strings.Index(text, ". "); end >= 0 {
		return text[:end+1]
	}
	return text
}
