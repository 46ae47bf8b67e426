package graph

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/salver-dev/salver/internal/graphspec"
	"github.com/salver-dev/salver/predictors/engine"
	"github.com/salver-dev/salver/predictors/internal/excerpt"
	"github.com/salver-dev/salver/predictors/internal/schema"
	"github.com/salver-dev/salver/predictors/tensor"
)

// yamlWords lists, for each boolean, the unquoted words that kubectl's YAML parser turns into it. A case written as NO
// therefore arrives as false, and must still match the string NO, Norway's country code.
var yamlWords = map[string]string{"true": "y Y yes Yes YES on On ON True TRUE", "false": "n N no No NO off Off OFF False FALSE"}

// cases finds a value's branch.
type cases struct {
	column source
	// byText matches a string exactly, except that dates and times are compared in UTC. byNumber matches a number or a
	// boolean by the string that the function texts returns for it.
	byText, byNumber map[string]int
	// otherwise is -1 if there is no default.
	otherwise int
	listed    string
}

func (p planner) switchStep(name string, spec *graphspec.Switch, earlier scope) (*step, error) {
	c := &cases{byText: map[string]int{}, byNumber: map[string]int{}, otherwise: -1}
	var branches []string
	branchOf := func(node string) int {
		if !slices.Contains(branches, node) {
			branches = append(branches, node)
		}
		return slices.Index(branches, node)
	}
	column, word := schema.Column{Name: spec.Column}, ""
	for _, value := range slices.Sorted(maps.Keys(spec.Cases)) {
		c.byText[inUTC(value)] = branchOf(spec.Cases[value])
		if number, ok := asNumber(value); ok {
			c.byNumber[number] = c.byText[value]
		} else {
			text, _ := json.Marshal(value) // a string cannot fail
			column.Dtype, column.Categories, word = "str", append(column.Categories, text), value
		}
	}
	c.listed = excerpt.List(slices.Sorted(maps.Keys(spec.Cases)))
	for boolean, words := range yamlWords {
		for word := range strings.FieldsSeq(words) {
			if spec.Cases[boolean] != "" && spec.Cases[word] == "" {
				c.byText[word] = c.byText[boolean]
			}
		}
	}
	if spec.Default != "" {
		c.otherwise = branchOf(spec.Default)
	}
	r, s, err := p.router(branches, earlier)
	if err != nil {
		return nil, err
	}
	r.needOnlyShared(s)
	c.column, r.choose = p.readKey(s, name, column, earlier), c.choose
	if datatype := p.datatypeOf(spec.Column); word != "" && !c.column.isAnswer && datatype != "" && datatype != tensor.Bytes {
		return nil, fmt.Errorf("the case %s can never match, as the column %q holds numbers; a case is one value, and not a condition", excerpt.Quote(word), spec.Column)
	}
	return s, nil
}

func (c *cases) choose(f *frame) ([]int, error) {
	column, err := keyColumn(f, c.column)
	if err != nil {
		return nil, err
	}
	known, text, choices := c.byNumber, texts(column), make([]int, f.rows)
	if column.Datatype() == tensor.Bytes {
		known = c.byText
	}
	for row := range choices {
		value, present := text(row)
		branch, listed := known[inUTC(value)]
		if present && listed {
			choices[row] = branch
			continue
		}
		if choices[row] = c.otherwise; c.otherwise < 0 {
			if value = excerpt.Quote(value); !present {
				value = "null"
			}
			return nil, engine.BadInput("row %d, column %s: there is no case for %s, and no default; the cases are %s",
				row, excerpt.Quote(c.column.name), value, c.listed)
		}
	}
	return choices, nil
}
