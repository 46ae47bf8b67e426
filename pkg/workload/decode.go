package workload

import (
	"fmt"

	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"sigs.k8s.io/json"
)

// decoder reads the subtrees that have no schema in the CRD, as strictly as the API server would.
// It keeps the first error.
type decoder struct{ err error }

// decode leaves the fields of target that raw does not set.
func (d *decoder) decode(raw *runtime.RawExtension, target any, path *field.Path) {
	if raw == nil || d.err != nil {
		return
	}
	strict, err := json.UnmarshalStrict(raw.Raw, target)
	if err == nil && len(strict) > 0 {
		err = strict[0]
	}
	if err != nil {
		d.err = fmt.Errorf("%s: %w: correct or remove it", path, err)
	}
}
