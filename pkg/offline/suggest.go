package offline

import (
	"cmp"
	"fmt"
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/agnivade/levenshtein"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

var (
	separators = strings.NewReplacer("_", "", "-", "")
	listIndex  = regexp.MustCompile(`\[\d+\]`)
	// unknownInside is how the controller refuses a field of a subtree that has no schema.
	unknownInside = regexp.MustCompile(`^unknown field "(([^"]*\.)?([^".]+))"`)
)

// formatKeys are the other names of libraries, and the formats that have no key of their own.
var formatKeys = map[string]string{
	"scikitlearn": `did you mean "sklearn"?`, "scikit": `did you mean "sklearn"?`, "xgb": `did you mean "xgboost"?`, "lgbm": `did you mean "lightgbm"?`,
	"torch":    `did you mean "pytorch"?`,
	"catboost": "write model: {modelFormat: {name: catboost}, storageUri: …}", "mlflow": "write model: {modelFormat: {name: mlflow}, storageUri: …}",
}

// closest returns the word that was likely meant, or "".
func closest(typed string, words []string) (best string) {
	plain := func(word string) string { return strings.ToLower(separators.Replace(word)) }
	limit := min(len(typed)/4+1, 3)
	for _, word := range slices.Sorted(slices.Values(words)) {
		if len(typed) <= 2*len(word) {
			if distance := levenshtein.ComputeDistance(plain(typed), plain(word)); distance <= limit {
				best, limit = word, distance-1
			}
		}
	}
	return best
}

func didYouMean(typed string, words []string) string {
	if word := closest(typed, words); word != "" && word != typed {
		return fmt.Sprintf("; did you mean %q?", word)
	}
	return ""
}

// Meant says what an unknown field of a kind may have been meant as: a neighbour's name, or a field of another
// place. It is "" if nothing is near.
func Meant(kind, path string) string {
	if name, ok := strings.CutPrefix(path, "metadata."); ok {
		return strings.TrimPrefix(didYouMean(name, fieldNames(reflect.TypeFor[metav1.ObjectMeta]())), "; ")
	}
	parent, steps, known := Schema(kind), strings.Split(listIndex.ReplaceAllString(path, ""), "."), 0
	for ; known < len(steps)-1 && child(parent, steps[known]) != nil; known++ {
		parent = child(parent, steps[known])
	}
	name := strings.Join(steps[known:], ".")
	if _, isPredictor := parent.Properties["sklearn"]; isPredictor {
		if meant := formatKeys[strings.ToLower(separators.Replace(name))]; meant != "" {
			return meant
		}
	}
	if word := closest(name, slices.Collect(maps.Keys(parent.Properties))); word != "" {
		return fmt.Sprintf("did you mean %q?", word)
	}
	if slices.Contains([]string{"name", "namespace", "labels", "annotations"}, name) && known == 0 {
		return "it belongs under metadata"
	}
	// The nearest place is below the parent, or else below one of its ancestors.
	for ; known >= 0; known-- {
		from := Schema(kind)
		for _, step := range steps[:known] {
			from = child(from, step)
		}
		if place, ok := find(from, name); ok {
			return "it belongs under " + cmp.Or(strings.Join(append(steps[:known:known], place...), "."), "the top of the document")
		}
	}
	return ""
}

func child(s *schema.Structural, name string) *schema.Structural {
	found, ok := s.Properties[name]
	if !ok {
		return nil
	}
	if found.Items != nil {
		return found.Items
	}
	return &found
}

// find returns the path to a field. It searches only the usual parents, as every shorthand key has the same fields.
func find(s *schema.Structural, name string) (place []string, ok bool) {
	if _, ok := s.Properties[name]; ok {
		return nil, true
	}
	for _, step := range []string{"spec", "predictor", "model", "python", "containers", "resources", "modelFormat", "batcher", "logger"} {
		if next := child(s, step); next != nil {
			if place, ok := find(next, name); ok {
				return append([]string{step}, place...), true
			}
		}
	}
	return nil, false
}

var podFields = sync.OnceValue(func() []string { return fieldNames(reflect.TypeFor[corev1.PodSpec]()) })

// fieldNames returns the JSON names in a type, at any depth.
func fieldNames(t reflect.Type) (names []string) {
	switch t.Kind() {
	case reflect.Pointer, reflect.Slice:
		return fieldNames(t.Elem())
	case reflect.Struct:
		for f := range t.Fields() {
			if tag, ok := f.Tag.Lookup("json"); ok {
				name, _, _ := strings.Cut(tag, ",")
				names = append(append(names, name), fieldNames(f.Type)...)
			}
		}
	}
	return names
}
