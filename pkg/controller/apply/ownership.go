package apply

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// fieldSet is one level of an object's managedFields: "f:NAME" for a field, "k:{…}" for the list item
// with those keys, "v:…" for a value in a set. A leaf, or a subtree owned whole, is empty.
type fieldSet map[string]fieldSet

// TrimOwnership is a cache's transform. It drops what others own of an object, which nothing here reads.
func TrimOwnership(item any) (any, error) {
	if object, ok := item.(client.Object); ok && len(object.GetManagedFields()) > 0 {
		var kept []metav1.ManagedFieldsEntry
		if i := slices.IndexFunc(object.GetManagedFields(), isOurs); i >= 0 {
			kept = append(kept, object.GetManagedFields()[i])
		}
		object.SetManagedFields(kept)
	}
	return item, nil
}

func isOurs(entry metav1.ManagedFieldsEntry) bool {
	return entry.Manager == FieldManager && entry.Operation == metav1.ManagedFieldsOperationApply && entry.FieldsV1 != nil
}

func ownedFields(live client.Object) (fields fieldSet) {
	for _, entry := range live.GetManagedFields() {
		if isOurs(entry) && json.Unmarshal(entry.FieldsV1.Raw, &fields) != nil {
			return nil
		}
	}
	return fields
}

// stillOwned reports whether nobody has changed a field since we applied it: whoever does takes it from
// us. Unlike comparing values, this is not misled by defaults or by mutating webhooks.
func stillOwned(desired *unstructured.Unstructured, live client.Object) bool {
	content := desired.DeepCopy().Object
	for _, identity := range [][]string{{"apiVersion"}, {"kind"}, {"metadata", "name"}, {"metadata", "namespace"}} {
		unstructured.RemoveNestedField(content, identity...)
	}
	fields := ownedFields(live)
	return len(fields) > 0 && fields.covers(content)
}

func (s fieldSet) covers(value any) bool {
	if len(s) == 0 {
		return true
	}
	switch value := value.(type) {
	case map[string]any:
		for name, child := range value {
			if fields, ok := s["f:"+name]; !isBlank(child) && (!ok || !fields.covers(child)) {
				return false
			}
		}
	case []any:
		return !slices.ContainsFunc(value, func(item any) bool { return !s.coversItem(item) })
	}
	return true
}

func (s fieldSet) coversItem(item any) bool {
	object, ok := item.(map[string]any)
	if !ok {
		text, _ := json.Marshal(item)
		_, ok := s["v:"+string(text)]
		return ok
	}
	for key, fields := range s {
		if text, ok := strings.CutPrefix(key, "k:"); ok && hasKeys(object, text) {
			return fields.covers(object)
		}
	}
	return false
}

// hasKeys allows for a key that the API server defaults, such as a port's protocol.
func hasKeys(object map[string]any, keysJSON string) bool {
	var keys map[string]any
	if json.Unmarshal([]byte(keysJSON), &keys) != nil {
		return false
	}
	for name, want := range keys {
		if got, ok := object[name]; ok && fmt.Sprint(got) != fmt.Sprint(want) {
			return false
		}
	}
	return true
}

func isBlank(value any) bool {
	object, ok := value.(map[string]any)
	return value == nil || (ok && len(object) == 0)
}
