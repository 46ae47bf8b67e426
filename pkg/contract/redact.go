package contract

import "strings"

// RedactURI returns a storage URI without the parts that may hold credentials: the user
// information and the query. It works on text, so that a URI that does not parse is safe to show too.
func RedactURI(uri string) string {
	scheme, rest, ok := strings.Cut(uri, "://")
	if !ok {
		return uri
	}
	rest, _, hasQuery := strings.Cut(rest, "?")
	authority, _, _ := strings.Cut(rest, "/")
	if at := strings.LastIndex(authority, "@"); at >= 0 {
		rest = "***" + rest[at:]
	}
	if hasQuery {
		rest += "?***"
	}
	return scheme + "://" + rest
}
