// Package apikey says what counts as a key, so that the server, the manager and the CLI agree.
package apikey

import (
	"fmt"
	"regexp"
	"strings"
)

// MaxBytes bounds a key's file.
const MaxBytes = 4096

var (
	// These are the names that a Secret's entry can have, less those of hidden files.
	callerName = regexp.MustCompile(`^[\w-][\w.-]*$`)
	oneWord    = regexp.MustCompile(`^[!-~]+$`)
)

// maxCaller is the longest key of a Secret.
const maxCaller = 253

// CheckCaller reports what is wrong with a caller's name.
func CheckCaller(name string) error {
	if len(name) > maxCaller || !callerName.MatchString(name) {
		return fmt.Errorf("%.64q cannot be a caller's name: use letters, digits, '-', '_' and '.', and no '.' first", name)
	}
	return nil
}

// Clean returns a key without the byte-order mark and the white space that editors and shells add. It returns
// "" for text that cannot be sent in a header as one word.
func Clean(text string) string {
	key := strings.TrimSpace(strings.TrimPrefix(text, "\ufeff"))
	if len(text) > MaxBytes || !oneWord.MatchString(key) {
		return ""
	}
	return key
}

// Of returns the key in a file or in a Secret's entry. Its error never shows the content.
func Of(caller string, content []byte) (string, error) {
	if err := CheckCaller(caller); err != nil {
		return "", err
	}
	key := Clean(string(content))
	if key == "" {
		return "", fmt.Errorf("%s has no key: it must hold one word of ASCII text, of at most %d bytes, and not be saved as UTF-16", caller, MaxBytes)
	}
	return key, nil
}
