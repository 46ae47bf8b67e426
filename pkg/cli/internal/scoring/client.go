package scoring

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"sync"
	"time"

	"github.com/salver-dev/salver/pkg/cli/internal/reach"
	"github.com/salver-dev/salver/pkg/contract"
	v2 "github.com/salver-dev/salver/predictors/protocol/v2"
	"github.com/salver-dev/salver/predictors/tensor"
)

const initialBackoff, maxBackoff = 50 * time.Millisecond, 2 * time.Second

const maxExplainAttempts = 100

// Endpoint is a server whose pods may come and go.
type Endpoint struct {
	Server *reach.Server
	// Reconnect, unless it is nil, finds another way in after a connection has failed.
	Reconnect func() (*reach.Server, error)

	mu sync.Mutex
}

// current returns the server to call. If several callers report the same failed server, only the first reconnects.
func (e *Endpoint) current(failed *reach.Server) *reach.Server {
	e.mu.Lock()
	defer e.mu.Unlock()
	if failed == e.Server && e.Reconnect != nil {
		if next, err := e.Reconnect(); err == nil {
			e.Server = next
		}
	}
	return e.Server
}

// post waits out overload, a start from zero and a replaced pod, for as long as ctx lasts. The path has %s for the model.
func (e *Endpoint) post(ctx context.Context, path, query string, header http.Header, body []byte) (reach.Answer, error) {
	var (
		failed *reach.Server
		last   error
	)
	for backoff := initialBackoff; ; backoff = min(2*backoff, maxBackoff) {
		server := e.current(failed)
		answer, err := server.Post(ctx, fmt.Sprintf(path, server.Model)+query, header, body)
		statusErr, _ := errors.AsType[*reach.StatusError](err)
		switch fromModel := answer.Header.Get(contract.RevisionHeader) != ""; {
		case err == nil:
			return answer, nil
		case ctx.Err() != nil:
		case statusErr == nil:
			failed, last = server, err
		// An ingress answers 404 for a moment while a route changes.
		case statusErr.Temporary(), statusErr.Code == http.StatusNotFound && !fromModel && backoff < maxBackoff:
			last = err
		default:
			return answer, err
		}
		select {
		case <-time.After(backoff):
		case <-ctx.Done():
			return answer, errors.Join(context.Cause(ctx), last)
		}
	}
}

// ask returns the answer's columns for some rows, and the revision that gave them.
func (j *job) ask(ctx context.Context, inputs []tensor.Tensor) (columns []tensor.Tensor, revision string, err error) {
	if j.Timeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeoutCause(ctx, j.Timeout, fmt.Errorf("a request got no answer within --timeout: %w", context.DeadlineExceeded))
		defer cancel()
	}
	if columns, revision, err = j.predict(ctx, inputs); err != nil || j.Explainer == nil {
		return columns, revision, err
	}
	// During a canary, a row's contributions must be those of the model that predicted it.
	predicted, body := map[string][]tensor.Tensor{revision: columns}, v1Body(j.From.Layout, inputs)
	for try := range maxExplainAttempts {
		answer, err := j.Explainer.post(ctx, "/v1/models/%s:explain", "", nil, body)
		if err != nil {
			return nil, "", err
		}
		if j.Explainer == j.Predictor {
			revision = answer.Header.Get(contract.RevisionHeader)
		}
		if columns = predicted[revision]; columns != nil {
			contributions, err := columnsOfV1(j.Model, answer.Body, "explanations", inputs[0].Len())
			return append(columns, contributions...), revision, err
		}
		// Predict again only on every other attempt, in case the two revisions take turns.
		if try%2 == 1 {
			if columns, revision, err = j.predict(ctx, inputs); err != nil {
				return nil, "", err
			}
			predicted[revision] = columns
		}
	}
	return nil, "", errors.New("another revision keeps explaining than the one that predicts; pick one with --side")
}

func (j *job) predict(ctx context.Context, inputs []tensor.Tensor) (columns []tensor.Tensor, revision string, err error) {
	var answer reach.Answer
	if !j.Binary {
		query := ""
		if j.Output != "" {
			query = "?output=" + url.QueryEscape(j.Output)
		}
		if answer, err = j.Predictor.post(ctx, "/v1/models/%s:predict", query, nil, v1Body(j.From.Layout, inputs)); err == nil {
			columns, err = columnsOfV1(j.Model, answer.Body, "predictions", inputs[0].Len())
		}
		return columns, answer.Header.Get(contract.RevisionHeader), err
	}
	body, header, err := v2Body(j.Model, j.From.Layout, inputs, j.Output)
	if err != nil {
		return nil, "", err
	}
	if answer, err = j.Predictor.post(ctx, "/v2/models/%s/infer", "", header, body); err != nil {
		return nil, "", err
	}
	outputs, err := v2.DecodeBody(answer.Header.Get(v2.HeaderLength), answer.Body)
	if err != nil {
		return nil, "", fmt.Errorf("the answer cannot be read: %w", err)
	}
	columns, err = columnsOf(j.Model, outputs, inputs[0].Len())
	return columns, answer.Header.Get(contract.RevisionHeader), err
}
