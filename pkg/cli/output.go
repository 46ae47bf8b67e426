package cli

import (
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"text/tabwriter"
	"unicode"

	"sigs.k8s.io/yaml"
)

// say writes one line for a person. Names and messages come from files and from the cluster, and must not
// steer the terminal.
func say(w io.Writer, format string, args ...any) {
	_, _ = fmt.Fprintln(w, strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' && r != '\t' {
			return unicode.ReplacementChar
		}
		return r
	}, fmt.Sprintf(format, args...)))
}

func sayTo(w io.Writer) func(format string, args ...any) {
	return func(format string, args ...any) { say(w, format, args...) }
}

// columns lines up the cells of some rows.
func columns(rows [][]string) string {
	var aligned, text strings.Builder
	table := tabwriter.NewWriter(&aligned, 0, 0, 3, ' ', 0)
	for _, row := range rows {
		say(table, "%s", strings.Join(row, "\t")+strings.Repeat("\t", len(rows[0])-len(row)))
	}
	_ = table.Flush()
	for line := range strings.Lines(aligned.String()) {
		text.WriteString(strings.TrimRight(line, " \n") + "\n")
	}
	return text.String()
}

func cells(values ...any) (row []string) {
	for _, value := range values {
		row = append(row, fmt.Sprint(value))
	}
	return row
}

func plural(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// printValue writes YAML, unless JSON is asked for.
func printValue(w io.Writer, format string, value any) error {
	if format == "json" {
		encoder := json.NewEncoder(w)
		encoder.SetIndent("", "  ")
		encoder.SetEscapeHTML(false)
		return encoder.Encode(value)
	}
	text, err := yaml.Marshal(value)
	if err == nil {
		_, err = w.Write(text)
	}
	return err
}

// listOf prints no items as [], and not as null.
func listOf[T any](items []T) map[string]any {
	return map[string]any{"apiVersion": "v1", "kind": "List", "items": append([]T{}, items...)}
}

// printObjects writes what kubectl apply -f reads: YAML documents, or a List in JSON.
func printObjects[T any](w io.Writer, format string, objects []T) error {
	if format == "json" {
		return printValue(w, format, listOf(objects))
	}
	for i, object := range objects {
		if i > 0 {
			say(w, "---")
		}
		if err := printValue(w, format, object); err != nil {
			return err
		}
	}
	return nil
}
