// Command chart writes the Helm chart's CRDs and templates from config/: chart DIR.
package main

import (
	"cmp"
	"errors"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"

	"github.com/salver-dev/salver/pkg/install"
)

const (
	header = "# Code generated from config/ by hack/chart. DO NOT EDIT.\n"
	// placeholder is the one namespace of the confined installation that the templates are made from.
	placeholder = "placeholder"
)

var (
	image    = regexp.MustCompile(install.LocalRegistry + `/salver-(\w+):` + install.LocalTag)
	modeArg  = regexp.MustCompile(`--default-mode=\w+`)
	watchArg = regexp.MustCompile(`( +- --watch-namespaces=)` + placeholder)
)

func main() {
	if err := write(os.Args[1]); err != nil {
		log.Fatal(err)
	}
}

func write(dir string) error {
	wide, err := install.Objects(install.Settings{})
	confined, confinedErr := install.Objects(install.Settings{Namespaces: []string{placeholder}})
	if err = cmp.Or(err, confinedErr); err != nil {
		return err
	}
	crds, templates := header, header
	for _, object := range slices.Concat(confined, slices.DeleteFunc(slices.Clone(wide), in(confined))) {
		data, err := yaml.Marshal(object.Object)
		if err != nil {
			return err
		}
		switch text := "---\n" + string(data); {
		case object.GetKind() == "CustomResourceDefinition":
			crds += text
		case object.GetKind() == "Namespace":
			// Helm makes the release's own namespace, and then would not adopt it.
			templates += within(fmt.Sprintf("if ne .Release.Namespace %q", install.Namespace), text)
		case object.GetNamespace() == placeholder:
			templates += within("range uniq .Values.watchNamespaces", strings.Replace(text, placeholder, "{{ quote . }}", 1))
		case !in(wide)(object):
			templates += within("if .Values.watchNamespaces", text)
		case !in(confined)(object):
			templates += within("if not .Values.watchNamespaces", text)
		default:
			templates += withValues(text)
		}
	}
	return errors.Join(os.MkdirAll(filepath.Join(dir, "crds"), 0o755),
		os.WriteFile(filepath.Join(dir, "crds", "crds.yaml"), []byte(crds), 0o644),
		os.WriteFile(filepath.Join(dir, "templates", "salver.yaml"), []byte(templates), 0o644))
}

func in(objects []*unstructured.Unstructured) func(*unstructured.Unstructured) bool {
	return func(a *unstructured.Unstructured) bool {
		return slices.ContainsFunc(objects, func(b *unstructured.Unstructured) bool {
			return a.GetKind() == b.GetKind() && a.GetName() == b.GetName()
		})
	}
}

func within(action, text string) string { return "{{- " + action + " }}\n" + text + "{{- end }}\n" }

func withValues(text string) string {
	text = image.ReplaceAllString(text, `{{ include "salver.image" (list .Values "$1") | quote }}`)
	text = modeArg.ReplaceAllString(text, `--default-mode={{ .Values.defaultMode }}`)
	return watchArg.ReplaceAllString(text, strings.TrimSpace(within("with .Values.watchNamespaces", `$1{{ join "," . }}`+"\n")))
}
