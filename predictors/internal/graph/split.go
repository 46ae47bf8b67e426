package graph

import (
	"crypto/sha256"
	"encoding/binary"
	"maps"
	"math"
	"math/bits"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"

	"github.com/salver-dev/salver/internal/graphspec"
	"github.com/salver-dev/salver/predictors/engine"
	"github.com/salver-dev/salver/predictors/internal/excerpt"
	"github.com/salver-dev/salver/predictors/internal/schema"
	"github.com/salver-dev/salver/predictors/tensor"
)

// shares divides the 64-bit hash values into one range for each branch, in the order of the branches' names. A change of
// weights therefore moves only the values near the ranges' boundaries. docs/reference/graphs.md promises this rule for
// every release.
type shares struct {
	// salt is the node's name, so that two experiments do not pick the same customers.
	salt string
	by   *source
	// ends has the cumulative weights: entry i is the sum of the weights of the branches 0 to i.
	ends []uint64
}

func (p planner) split(name string, spec *graphspec.Split, earlier scope) (*step, error) {
	branches := slices.Sorted(maps.Keys(spec.Weights))
	r, s, err := p.router(branches, earlier)
	if err != nil {
		return nil, err
	}
	s.needs = map[string]bool{}
	for _, branch := range r.branches {
		if spec.Weights[branch.name] > 0 {
			maps.Copy(s.needs, branch.needs)
		}
	}
	sh, total := &shares{salt: name + "\x00"}, uint64(0)
	for _, branch := range branches {
		total += uint64(spec.Weights[branch])
		sh.ends = append(sh.ends, total)
	}
	if r.choose = sh.choose; spec.By != "" {
		sh.by = new(p.readKey(s, name, schema.Column{Name: spec.By}, earlier))
	}
	return s, nil
}

func (sh *shares) choose(f *frame) ([]int, error) {
	text := func(int) (string, bool) { return "", false }
	if sh.by != nil {
		column, err := keyColumn(f, *sh.by)
		if err == nil {
			err = sh.checkExact(column)
		}
		if err != nil {
			return nil, err
		}
		text = texts(column)
	}
	choices, salted := make([]int, f.rows), []byte(sh.salt)
	for row := range choices {
		point := rand.Uint64()
		if value, present := text(row); present {
			salted = append(salted[:len(sh.salt)], sameForEveryClient(value)...)
			sum := sha256.Sum256(salted)
			point = binary.BigEndian.Uint64(sum[:])
		}
		scaled, _ := bits.Mul64(point, sh.ends[len(sh.ends)-1])
		choices[row] = slices.IndexFunc(sh.ends, func(end uint64) bool { return scaled < end })
	}
	return choices, nil
}

var wholeNumber = regexp.MustCompile(`^(-?)0*(\d+)(?:\.0*)?$`)

// sameForEveryClient normalizes a value before it is hashed, so that its branch does not depend on the client. The id 007
// in a CSV file is a number to one client and a string to another, and each client formats times in its own way.
func sameForEveryClient(value string) string {
	if value != "" && value[0] <= '9' && (value[0] == '0' || strings.ContainsAny(value, "-.")) {
		return wholeNumber.ReplaceAllString(inUTC(value), "$1$2")
	}
	return value
}

// checkExact refuses an id that a float may have rounded, because the rounded id could hash to another branch than the exact one.
func (sh *shares) checkExact(column tensor.Tensor) error {
	if !isFloat(column.Datatype()) {
		return nil
	}
	floats, _ := column.Floats()
	exact := map[tensor.Datatype]float64{tensor.FP16: 1 << 11, tensor.FP32: 1 << 24, tensor.FP64: 1 << 53}[column.Datatype()]
	if row := slices.IndexFunc(floats, func(x float64) bool { return math.Abs(x) >= exact }); row >= 0 {
		return engine.BadInput("row %d, column %s: the number is too large for a float to hold exactly; send the column as strings", row, excerpt.Quote(sh.by.name))
	}
	return nil
}
