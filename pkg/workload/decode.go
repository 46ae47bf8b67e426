package workload

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"sigs.k8s.io/json"

	"github.com/salver-dev/salver/apis/serving/v1beta1"
)

// decoder reads the subtrees that have no schema in the CRD, as strictly as the API server would.
// It keeps the first error.
type decoder struct{ err error }

// decode leaves the fields of target that raw does not set.
func (d *decoder) decode(raw *runtime.RawExtension, target any, path *field.Path) {
	if raw == nil || d.err != nil {
		return
	}
	if err := decodeStrictly(raw.Raw, target); err != nil {
		d.err = fmt.Errorf("%s: %w: correct or remove it", path, err)
	}
}

func decodeStrictly(text []byte, target any) error {
	var content any
	if err := json.UnmarshalCaseSensitivePreserveInts(text, &content); err != nil {
		return err
	}
	if err := checkQuantities(content, false); err != nil {
		return err
	}
	strict, err := json.UnmarshalStrict(text, target)
	if err == nil && len(strict) > 0 {
		return strict[0]
	}
	return err
}

var (
	quantity = regexp.MustCompile(v1beta1.QuantityPattern)
	// quantityFields are those of a volume that hold quantities.
	quantityFields = []string{"sizeLimit", "divisor", "requests", "limits"}
	// freeKeys are the maps whose keys are the user's own, and so may look like those fields.
	freeKeys = []string{"matchLabels", "labels", "annotations", "volumeAttributes", "options"}
)

// checkQuantities refuses malformed quantities, on which Kubernetes' parser could hang.
func checkQuantities(content any, expected bool) (err error) {
	switch content := content.(type) {
	case string:
		if expected && !quantity.MatchString(strings.TrimSpace(content)) {
			return fmt.Errorf("%.40q is not a quantity such as 512Mi", content)
		}
	case []any:
		for _, item := range content {
			err = cmp.Or(err, checkQuantities(item, expected))
		}
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(content)) {
			if expected || !slices.Contains(freeKeys, key) {
				err = cmp.Or(err, checkQuantities(content[key], expected || slices.Contains(quantityFields, key)))
			}
		}
	}
	return err
}
