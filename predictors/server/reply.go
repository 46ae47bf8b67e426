package server

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strconv"

	v2 "github.com/salver-dev/salver/predictors/protocol/v2"
)

// statusClientLeft is nginx's code for a request that its client gave up.
const statusClientLeft = 499

// statusError is an error whose status and message go to the client unchanged.
type statusError struct {
	status  int
	message string
	// param is the parameter at fault, on OpenAI's routes.
	param string
}

func (r *statusError) Error() string { return r.message }

func refuse(status int, format string, args ...any) *statusError {
	return &statusError{status: status, message: fmt.Sprintf(format, args...)}
}

func (r *statusError) reply() reply { return jsonReply(r.status, fields{"error": r.message}) }

var errLoading = refuse(http.StatusServiceUnavailable, "the model is still loading")

// reply is a status and a body.
type reply struct {
	status int
	body   []byte
	// jsonLength is set if binary tensors follow the body's JSON.
	jsonLength int
}

type fields = map[string]any

func jsonReply(status int, body any) reply {
	text, _ := json.Marshal(body) // strings, integers and booleans cannot fail
	return reply{status: status, body: append(text, '\n')}
}

func (r reply) writeHeader(w http.ResponseWriter) {
	header := w.Header()
	header["Content-Type"] = []string{"application/json"}
	header["Content-Length"] = []string{strconv.Itoa(len(r.body))}
	if r.jsonLength > 0 {
		header.Set("Content-Type", "application/octet-stream")
		header.Set(v2.HeaderLength, strconv.Itoa(r.jsonLength))
	}
	if r.status == http.StatusTooManyRequests {
		header.Set("Retry-After", "1")
	}
	w.WriteHeader(r.status)
}

func (r reply) write(w http.ResponseWriter) {
	r.writeHeader(w)
	_, _ = w.Write(r.body) // a client that has left cannot be told
}
