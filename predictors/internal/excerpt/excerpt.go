// Package excerpt shortens values for error messages, so that a huge input gives a small error.
package excerpt

import (
	"strconv"
	"strings"
)

const (
	maxItems = 8
	maxBytes = 80
)

// List joins the first few items.
func List(items []string) string {
	if len(items) > maxItems {
		return strings.Join(items[:maxItems], ", ") + ", …"
	}
	return strings.Join(items, ", ")
}

// Quote quotes the start of text.
func Quote(text string) string {
	if len(text) > maxBytes {
		text = strings.ToValidUTF8(text[:maxBytes], "") + "…"
	}
	return strconv.Quote(text)
}
