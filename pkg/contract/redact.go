package contract

import (
	"regexp"
	"strings"
)

// plainHost matches a URI's start, after the scheme, that can hold no password.
var plainHost = regexp.MustCompile(`^(\[[^]@]*\]|[^:@/?]*)(:\d*)?([/?]|$)`)

// RedactURI returns a storage URI without the parts that may hold credentials: the user
// information and the query. It works on text, so that a URI that does not parse is safe to show too.
func RedactURI(uri string) string {
	scheme, rest, ok := strings.Cut(uri, "://")
	if !ok {
		return uri
	}
	// A password that was pasted in may itself hold "/", "?" or "@".
	if at := strings.LastIndex(rest, "@"); at >= 0 && !plainHost.MatchString(rest) {
		if strings.Contains(rest[:at], "?") {
			return scheme + "://***" // either side of the "@" may be the secret
		}
		rest = "***" + rest[at:]
	}
	if before, _, ok := strings.Cut(rest, "?"); ok {
		rest = before + "?***"
	}
	return scheme + "://" + rest
}
