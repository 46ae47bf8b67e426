// Package install puts Salver on a cluster and takes it off, from the manifests in config/.
package install

import (
	"cmp"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/google/go-containerregistry/pkg/name"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/validation"
	"sigs.k8s.io/kustomize/api/krusty"
	"sigs.k8s.io/kustomize/kyaml/filesys"

	"github.com/salver-dev/salver/config"
)

// Namespace and Manager name the manager's Deployment.
const (
	Namespace = "salver-system"
	Manager   = "salver-manager"
)

// LocalRegistry and LocalTag are in the images' names in config/.
const (
	LocalRegistry = "dev.local"
	LocalTag      = "local"
)

const (
	modeFlag       = "--default-mode="
	namespacesFlag = "--watch-namespaces="
	runtimeKind    = "ClusterServingRuntime"
)

// Settings are what differs between installations. The zero value gives config/default.
type Settings struct {
	Registry, Tag string
	// DefaultMode is the mode of services with no annotation.
	DefaultMode string
	// Namespaces confines the manager.
	Namespaces []string
	// OtherArgs go to the manager as they are.
	OtherArgs []string
}

// Image returns the name that one of the images in config/ has in this installation.
func (s Settings) Image(local string) string {
	repository := strings.TrimSuffix(strings.TrimPrefix(local, LocalRegistry), ":"+LocalTag)
	return cmp.Or(strings.TrimRight(s.Registry, "/"), LocalRegistry) + repository + ":" + cmp.Or(s.Tag, LocalTag)
}

// Check reports a name that no image or namespace can have.
func (s Settings) Check() error {
	if _, err := name.NewTag(s.Image("/" + Manager)); err != nil || strings.Contains(s.Registry, "://") {
		return fmt.Errorf("%q is no image's name: give a registry such as registry.example/team, and a tag such as v1", s.Image("/"+Manager))
	}
	for _, namespace := range s.Namespaces {
		if len(validation.IsDNS1123Label(namespace)) > 0 {
			return fmt.Errorf("%q is no namespace's name", namespace)
		}
	}
	return nil
}

// Objects returns what an installation consists of.
func Objects(s Settings) (objects []*unstructured.Unstructured, err error) {
	if err := s.Check(); err != nil {
		return nil, err
	}
	folder := "default"
	if len(s.Namespaces) > 0 {
		folder = "confined"
	}
	built, err := kustomize(folder)
	for _, object := range built {
		switch kind := object.GetKind(); {
		case kind == "RoleBinding" && object.GetName() == Manager:
			for _, namespace := range slices.Compact(slices.Sorted(slices.Values(s.Namespaces))) {
				object = object.DeepCopy()
				object.SetNamespace(namespace)
				objects = append(objects, object)
			}
			continue
		case kind == "Deployment":
			container(object)["args"] = s.args(container(object)["args"].([]any))
			fallthrough
		case kind == runtimeKind:
			container(object)["image"] = s.Image(imageOf(object))
		}
		objects = append(objects, object)
	}
	return objects, err
}

func (s Settings) args(args []any) []any {
	for i, arg := range args {
		switch text := arg.(string); {
		case strings.HasPrefix(text, modeFlag) && s.DefaultMode != "":
			args[i] = modeFlag + s.DefaultMode
		case strings.HasPrefix(text, namespacesFlag):
			args[i] = namespacesFlag + strings.Join(s.Namespaces, ",")
		}
	}
	for _, arg := range s.OtherArgs {
		args = append(args, arg)
	}
	return args
}

// container points into a Deployment or a runtime.
func container(object *unstructured.Unstructured) map[string]any {
	path := []string{"spec", "template", "spec", "containers"}
	if object.GetKind() == runtimeKind {
		path = []string{"spec", "containers"}
	}
	list, _, _ := unstructured.NestedFieldNoCopy(object.Object, path...)
	return list.([]any)[0].(map[string]any)
}

func imageOf(object *unstructured.Unstructured) string { return container(object)["image"].(string) }

func kustomize(folder string) (objects []*unstructured.Unstructured, err error) {
	files := filesys.MakeFsInMemory()
	if err := fs.WalkDir(config.Files, ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		text, err := config.Files.ReadFile(path)
		return cmp.Or(err, files.WriteFile("/"+path, text))
	}); err != nil {
		return nil, err
	}
	options := krusty.MakeDefaultOptions()
	options.Reorder = krusty.ReorderOptionLegacy // kubectl's order
	built, err := krusty.MakeKustomizer(options).Run(files, "/"+folder)
	if err != nil {
		return nil, err
	}
	for _, resource := range built.Resources() {
		object := &unstructured.Unstructured{}
		text, err := resource.MarshalJSON()
		if err = cmp.Or(err, object.UnmarshalJSON(text)); err != nil {
			return nil, err
		}
		objects = append(objects, object)
	}
	return objects, nil
}
