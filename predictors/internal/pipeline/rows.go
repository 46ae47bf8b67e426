package pipeline

import (
	"encoding/json"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/salver-dev/salver/predictors/internal/pipeline/steps"
)

const (
	// The check has from leastRows to maxRows usual rows, and then the odd ones. A wide table has fewer of each.
	leastRows, maxRows, maxCells = 256, 4096, 1 << 18
)

// makeRows returns the example's rows, rows like them, each with one odd value, with several, and at thresholds.
// They are the same each time, so that every pod comes to the same verdict.
func (c *checker) makeRows(build *steps.Build, example []byte) *checkRows {
	random, rows := rand.New(rand.NewPCG(1, 1)), &checkRows{seen: map[stepError]int{}}
	given := c.cellsOf(example)
	pools, count := make([]pool, max(1, c.schema.Count())), leastRows
	for i := range pools {
		var (
			hints steps.Hints
			seen  []string
		)
		if i < len(build.Hints) {
			hints = build.Hints[i]
		}
		for n := 0; n < len(given) && hints.Read; n++ {
			seen = append(seen, given[n][i])
		}
		pools[i] = c.poolOf(i, hints, seen, random)
		// Ids and names are often among the columns that no step reads, and an exported file keeps some of these rows.
		for n := 0; n < len(given) && !hints.Read; n++ {
			given[n][i] = pick(random, pools[i].usual)
		}
		count = max(count, len(pools[i].usual))
	}
	most := max(2*leastAnswered, min(maxRows, maxCells/len(pools)))

	var answered [][]string
	try := func(row []string) {
		if c.ctx.Err() == nil && c.sort(rows, c.write(row)) {
			answered = append(answered, row)
		}
	}
	for _, row := range given[:min(len(given), most)] {
		try(row)
	}
	for n := range min(count, most) {
		row := make([]string, len(pools))
		for i, p := range pools {
			// Every value has its turn, and later turns meet other neighbours.
			if row[i] = p.usual[n%len(p.usual)]; n >= len(p.usual) {
				row[i] = pick(random, p.usual)
			}
		}
		try(row)
	}
	if len(answered) == 0 {
		return rows
	}
	usual, tried := answered, 0
	for _, i := range random.Perm(len(pools)) {
		for _, odd := range pools[i].odd {
			if tried++; tried <= 2*most {
				row := slices.Clone(pick(random, usual))
				row[i] = odd
				try(row)
			}
		}
	}
	for range min(most, leastRows) / 4 {
		row := slices.Clone(pick(random, usual))
		for range 1 + len(row)/4 {
			i := random.IntN(len(row))
			row[i] = pick(random, pools[i].odd[:1+random.IntN(len(pools[i].odd))]) // the first is null
		}
		try(row)
	}
	if build.Jumps {
		c.tryThresholds(build, pools, most, func() []string { return slices.Clone(pick(random, usual)) }, try, random)
	}
	if err := c.ctx.Err(); err != nil {
		rows.err = err
	}
	return rows
}

func pick[T any](random *rand.Rand, from []T) T { return from[random.IntN(len(from))] }

// write returns a row of a V1 request, from the JSON of each of its cells.
func (c *checker) write(cells []string) string {
	if len(cells) == 1 && c.schema.Width == 0 && (c.schema.Count() == 0 || c.schema.Columns[0].Name == nil) {
		return cells[0]
	}
	return "[" + strings.Join(cells, ",") + "]"
}

// cellsOf is the inverse of write, for an example. It passes over rows of any other form, which the trial has tried.
func (c *checker) cellsOf(example []byte) (rows [][]string) {
	var all []json.RawMessage
	_ = json.Unmarshal(example, &all)
	names, width := c.schema.Names(), max(1, c.schema.Count())
	for _, text := range all {
		var (
			cells []json.RawMessage
			named map[string]json.RawMessage
		)
		if json.Unmarshal(text, &named) == nil {
			for _, name := range names {
				cells = append(cells, named[name])
			}
		} else if json.Unmarshal(text, &cells) != nil {
			cells = []json.RawMessage{text}
		}
		if len(cells) != width {
			continue
		}
		row := make([]string, width)
		for i, cell := range cells {
			if row[i] = string(cell); cell == nil {
				row[i] = null
			}
		}
		rows = append(rows, row)
	}
	return rows
}
