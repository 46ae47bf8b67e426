package payload

import (
	"slices"
	"strings"
)

// pandasNAValues are the words that pandas.read_csv takes for a missing value, in a column of text too.
var pandasNAValues = []string{
	"", "#N/A", "#N/A N/A", "#NA", "-1.#IND", "-1.#QNAN", "-NaN", "-nan", "1.#IND", "1.#QNAN", "<NA>", "N/A", "NA", "NULL", "NaN", "None", "n/a", "nan", "null",
}

// textColumn reads a column of text as the model's training did. pandas.read_csv keeps the spaces in a cell and takes
// NA for a missing value, unless it is told otherwise. The values that training saw show whether it was.
type textColumn struct {
	seen map[string]bool
	// likeSeen has the values that training saw, by their trimmed text.
	likeSeen map[string][]string
	// keepsSpaces and skipsSpaces are set where it is known what training did with a space after the delimiter.
	keepsSpaces, skipsSpaces bool
	// verbatim is for a column that the user has called text.
	verbatim bool
	// These hold the first cell for which each assumption had to be made, for sayAssumptions.
	spaced, missing, unseen string
}

// newTextColumn takes the column's header as it is written, which may have a space before it just as the cells do.
func newTextColumn(c column, header string, verbatim bool) *textColumn {
	t := &textColumn{seen: map[string]bool{}, likeSeen: map[string][]string{}, verbatim: verbatim}
	t.keepsSpaces = strings.HasPrefix(c.name, " ")
	for _, level := range c.Categories {
		if text, ok := level.(string); ok {
			t.seen[text], t.likeSeen[trimCell(text)] = true, append(t.likeSeen[trimCell(text)], text)
			t.keepsSpaces = t.keepsSpaces || strings.HasPrefix(text, " ")
		}
	}
	t.skipsSpaces = !t.keepsSpaces && (len(t.seen) > 0 || c.Name != nil && strings.HasPrefix(header, " "))
	return t
}

// unspaced returns a cell as pandas reads it with skipinitialspace.
func unspaced(cell string) string {
	text := strings.TrimLeft(cell, " \t")
	if text != cell && len(text) > 1 && text[0] == '"' && text[len(text)-1] == '"' {
		return strings.ReplaceAll(text[1:len(text)-1], `""`, `"`)
	}
	return text
}

func trimCell(cell string) string { return strings.TrimSpace(unspaced(cell)) }

// read returns false for a missing value.
func (t *textColumn) read(cell string) (text string, present bool) {
	switch alike := t.likeSeen[trimCell(cell)]; {
	case t.seen[cell]:
		return cell, true
	case cell == "":
		return "", false
	case t.seen[unspaced(cell)] && t.skipsSpaces:
		return unspaced(cell), true
	case len(alike) == 1 && !slices.Contains(pandasNAValues, cell):
		return alike[0], true
	case t.skipsSpaces:
		cell = unspaced(cell)
	case !t.keepsSpaces && t.spaced == "" && unspaced(cell) != cell:
		t.spaced = cell
	}
	if cell != "" && (t.verbatim || !slices.Contains(pandasNAValues, cell)) {
		if len(t.seen) > 0 && t.unseen == "" {
			t.unseen = cell
		}
		return cell, true
	}
	if len(t.seen) == 0 && t.missing == "" {
		t.missing = cell
	}
	return "", false
}

// sayAssumptions tells the user what was assumed.
func (t *textColumn) sayAssumptions(say func(format string, args ...any), label string) {
	if t.spaced != "" {
		say("In column %s, the space before %.40q is kept, as pandas.read_csv keeps it. If the model was trained without such spaces, remove them.",
			label, trimCell(t.spaced))
	}
	if t.unseen != "" {
		say("Column %s has text that training did not see, such as %.40q. If that stands for a missing value, leave the cell empty.", label, t.unseen)
	}
	if t.missing != "" {
		say("In column %s, %q is taken for a missing value, as pandas.read_csv takes it. If it is text, name the column in --text-columns.", label, t.missing)
	}
}
