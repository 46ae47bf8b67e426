package payload

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// arrange gives each of the model's columns its place in the file. With none, it takes the file's.
func (c CSV) arrange(header []string, records []record, columns []column) ([]column, error) {
	sent, err := c.sent(header, records, columns)
	if err != nil {
		return nil, err
	}
	if header != nil && len(columns) > 0 && columns[0].name != "" && (len(columns) > 1 || len(sent) > 1) {
		if found, err := c.byName(sent, columns); err == nil || len(columns) > 1 {
			return found, err
		} else if others := c.unkept(sent); len(others) != 1 {
			return nil, fmt.Errorf("the model takes one column, and it has %d%s: call that one %q, or name the rest in --ignore-columns", len(others), names(sent), columns[0].name)
		}
	}
	if len(columns) > 0 && len(sent) > len(columns) {
		sent = c.unkept(sent)
	}
	if kept := slices.DeleteFunc(slices.Clone(sent), func(column column) bool { return !containsName(c.Keep, column.name) }); len(kept) > 0 {
		c.Say("The model does not name its columns, so the kept ones%s are sent to it too. If it does not take them, also give --ignore-columns.", names(kept))
	}
	switch {
	case len(columns) == 0:
		return sent, nil
	case len(sent) != len(columns):
		return nil, fmt.Errorf("it has %d columns, and the model takes %d%s; with a header, --ignore-columns leaves some out", len(sent), len(columns), names(columns))
	case header != nil && len(columns) > 1:
		c.Say("The model has no names for its columns, so they go in the file's order.")
	}
	for i := range columns {
		columns[i].index = sent[i].index
	}
	return columns, nil
}

func (c CSV) unkept(columns []column) []column {
	return slices.DeleteFunc(slices.Clone(columns), func(column column) bool { return containsName(c.Keep, column.name) })
}

// sent returns the file's columns, less those to ignore and those that a spreadsheet or pandas adds.
func (c CSV) sent(header []string, records []record, wanted []column) (columns []column, err error) {
	for _, name := range slices.Concat(c.Ignore, c.Text) {
		if !containsName(header, name) {
			return nil, fmt.Errorf("a flag names the column %q, and no header of the file does", name)
		}
	}
	seen, known := map[string]int{}, map[string]bool{}
	index := slices.IndexFunc(wanted, func(c column) bool { return c.Index })
	for _, column := range wanted {
		known[normalizeName(column.name)] = true
	}
	for i := range records[0].cells {
		empty := !slices.ContainsFunc(records, func(r record) bool { return !blank(r.cells[i]) })
		if header == nil {
			if !empty || len(wanted) == 0 || i < len(wanted) {
				columns = append(columns, column{index: i})
			}
			continue
		}
		name := trimCell(header[i])
		// These are the names that pandas gives a column with none, and one that comes again.
		if own := fmt.Sprintf("Unnamed: %d", i); name == "" && known[normalizeName(own)] {
			name = own
		} else if own := fmt.Sprintf("%s.%d", name, seen[name]); known[normalizeName(own)] && seen[name] > 0 {
			seen[name], name = seen[name]+1, own
		} else if name == "" && i == 0 && index >= 0 {
			name = wanted[index].name
		}
		switch {
		case containsName(c.Ignore, name) || name == "" && empty:
		case i == 0 && (name == "" || name == "Unnamed: 0" && !known[normalizeName(name)]):
			c.Say("The first column has no name. It is taken for an index, and not sent.")
		case name == "":
			return nil, fmt.Errorf("column %d has values and no header: name it, or delete it", i+1)
		case seen[name] > 0:
			return nil, fmt.Errorf("the header has %q twice: rename one, or delete it", name)
		default:
			seen[name], columns = 1, append(columns, column{name: name, index: i})
		}
	}
	if len(columns) == 0 {
		return nil, errors.New("no column is left to send")
	}
	return columns, nil
}

// byName takes an exact match first, and then one that differs in letter case, spaces and underscores.
func (c CSV) byName(sent, columns []column) ([]column, error) {
	placed, used := make([]bool, len(columns)), make([]bool, len(sent))
	for _, key := range []func(string) string{strings.TrimSpace, normalizeName} {
		free := map[string][]int{}
		for i, column := range columns {
			if !placed[i] {
				free[key(column.name)] = append(free[key(column.name)], i)
			}
		}
		for i, given := range sent {
			if found := free[key(given.name)]; !used[i] && len(found) == 1 && !placed[found[0]] {
				columns[found[0]].index, placed[found[0]], used[i] = given.index, true, true
			}
		}
	}
	rest := func(all []column, done []bool) (left []column) {
		for i, column := range all {
			if !done[i] && !column.Optional {
				left = append(left, column)
			}
		}
		return left
	}
	absent, unknown := rest(columns, placed), rest(sent, used)
	switch {
	case len(absent) > 0 && len(unknown) > 0:
		return nil, fmt.Errorf("the header lacks columns of the model's%s, and has others%s: rename them", names(absent), names(unknown))
	case len(absent) > 0:
		return nil, fmt.Errorf("the header lacks columns of the model's%s: add them, with empty cells for missing values", names(absent))
	}
	var present []column
	for i, column := range columns {
		if placed[i] && column.Unread && c.SkipUnread {
			unknown = append(unknown, column)
		} else if placed[i] {
			present = append(present, column)
		}
	}
	if len(present) == 0 {
		return nil, fmt.Errorf("the header has none of the model's columns%s", names(columns))
	}
	if unknown = c.unkept(unknown); len(unknown) > 0 {
		c.Say("These columns are not sent, as the model does not read them%s.", names(unknown))
	}
	return present, nil
}

func names(columns []column) string {
	const most = 10
	var quoted []string
	for _, column := range columns[:min(len(columns), most)] {
		quoted = append(quoted, fmt.Sprintf("%.64q", column.name))
	}
	if len(columns) > most {
		quoted = append(quoted, "…")
	}
	if columns[0].name == "" {
		return ""
	}
	return " (" + strings.Join(quoted, ", ") + ")"
}
