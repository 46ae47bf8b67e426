package reach

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/salver-dev/salver/pkg/cli/internal/payload"
)

// maxBody is the server's default for --max-body.
const maxBody = 64 << 20

// CallInParts sends a table in one request if the server takes it, and otherwise in smaller ones. It returns
// their answers as one, and how many there were.
func (s *Server) CallInParts(ctx context.Context, path string, table *payload.Table) (answer []byte, requests int, err error) {
	joined := map[string][]json.RawMessage{}
	for first, size := 0, maxBody; first < table.Len(); {
		body, count := table.Body(first, size)
		answer, err := s.Call(ctx, path, body)
		statusErr, _ := errors.AsType[*StatusError](err)
		switch {
		case statusErr != nil && statusErr.Code == http.StatusRequestEntityTooLarge && count > 1:
			size = len(body) / 2
			continue
		case err != nil && strings.Contains(err.Error(), "row "):
			return nil, 0, fmt.Errorf("%w (the model counts the rows that were sent from 0, and row 0 is line %d)", err, table.Line(first))
		case err != nil || count == table.Len():
			return answer, 1, err
		}
		var part map[string][]json.RawMessage
		if json.Unmarshal(answer, &part) != nil || len(part) == 0 || requests > 0 && !slices.Equal(keys(part), keys(joined)) {
			return nil, 0, errNoRows
		}
		for name, rows := range part {
			if len(rows) != count {
				return nil, 0, errNoRows
			}
			joined[name] = append(joined[name], rows...)
		}
		first, requests = first+count, requests+1
	}
	answer, err = json.Marshal(joined)
	return answer, requests, err
}

var errNoRows = errors.New("the file is too large for one request, and the answers to its parts cannot be joined, as they have no entry for each row: split the file")

func keys(answer map[string][]json.RawMessage) []string { return slices.Sorted(maps.Keys(answer)) }
