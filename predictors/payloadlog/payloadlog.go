// Package payloadlog sends requests and their answers to a sink, as the CloudEvents that KServe sends.
// Nothing here ever makes a prediction wait.
package payloadlog

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/url"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/cenkalti/backoff/v5"
	"golang.org/x/time/rate"

	"github.com/salver-dev/salver/pkg/contract"
)

// Kind is the last word of an event's type.
type Kind string

// The kinds of event.
const (
	Request  Kind = "request"
	Response Kind = "response"
)

// The ways in which an event ends.
const (
	Sent    = "sent"
	Dropped = "dropped"
	Failed  = "failed"
)

const (
	maxEvents      = 4096
	senders        = 4
	attempts       = 3
	attemptTimeout = 10 * time.Second
)

// Options says what to send, and where.
type Options struct {
	URL string
	// Mode is all, request or response. Empty means all.
	Mode string
	// Headers are the request headers that events carry.
	Headers []string
}

// Check reports what is wrong with the options, and never shows a URL's credentials.
func (o Options) Check() error {
	switch u, err := url.Parse(o.URL); {
	case o.URL == "" && (o.Mode != "" || len(o.Headers) > 0):
		return errors.New("the logger has a mode or headers but no URL; set --logger-url")
	case o.URL != "" && (err != nil || (u.Scheme != "http" && u.Scheme != "https") || u.Host == ""):
		return fmt.Errorf("the logger's URL %q is not a valid http:// or https:// URL", contract.RedactURI(o.URL))
	case !slices.Contains([]string{"", "all", string(Request), string(Response)}, o.Mode):
		return fmt.Errorf("the logger's mode is %q; use all, request or response", o.Mode)
	}
	return nil
}

// Origin is the server that events come from.
type Origin struct {
	Service, Namespace, Component, Revision, Host string
}

// Event is one request or answer.
type Event struct {
	Kind Kind
	ID   string
	// Model is set by a server of many models.
	Model string
	// Caller is whose key the request had, if the server has keys.
	Caller string
	// Copy marks a request that a rollout has copied, whose answer no caller gets.
	Copy bool
	// Header is the request's. Trace holds the W3C headers of its span.
	Header, Trace http.Header
	ContentType   string
	// Body is called later, on another goroutine. Size is about how many bytes it holds on to.
	Body func() []byte
	Size int
}

type queued struct {
	header http.Header
	body   func() []byte
	size   int64
}

// Logger is a bounded queue, and the goroutines that empty it.
type Logger struct {
	options  Options
	origin   Origin
	maxBytes int64
	count    func(outcome string)
	log      *slog.Logger
	warnings rate.Sometimes
	client   *http.Client

	// closing is read-locked while an event is added, so that Close cannot close the queue during a send.
	closing sync.RWMutex
	closed  bool
	queue   chan queued
	bytes   atomic.Int64
	abandon context.CancelFunc
	done    sync.WaitGroup
}

// Start returns a running logger, whose queue holds about maxBytes. It tells count how each event ends.
func Start(o Options, origin Origin, maxBytes int64, count func(outcome string), log *slog.Logger) *Logger {
	ctx, abandon := context.WithCancel(context.Background())
	l := &Logger{
		options: o, origin: origin, maxBytes: maxBytes, count: count, log: log, abandon: abandon,
		warnings: rate.Sometimes{Interval: 10 * time.Second}, queue: make(chan queued, maxEvents),
		client: &http.Client{
			Timeout:   attemptTimeout,
			Transport: &http.Transport{Proxy: http.ProxyFromEnvironment, MaxIdleConnsPerHost: senders, IdleConnTimeout: time.Minute},
			// Most redirects would turn the POST into a GET, and the event would count as sent.
			CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
		},
	}
	for range senders {
		l.done.Go(func() {
			for event := range l.queue {
				l.deliver(ctx, event)
				l.bytes.Add(-event.size)
			}
		})
	}
	return l
}

// Waiting returns the number of events in the queue.
func (l *Logger) Waiting() int { return len(l.queue) }

// Add queues an event that the mode asks for, or drops it if there is no room.
func (l *Logger) Add(e Event) {
	if mode := l.options.Mode; mode != "" && mode != "all" && mode != string(e.Kind) {
		return
	}
	event := queued{header: l.header(e), body: e.Body}
	event.size = int64(e.Size + len(event.header.Get("Ce-Metadata")))
	l.closing.RLock()
	defer l.closing.RUnlock()
	// An event of any size fits into an empty queue.
	if total := l.bytes.Add(event.size); !l.closed && (total <= l.maxBytes || total == event.size) {
		select {
		case l.queue <- event:
			return
		default:
		}
	}
	l.bytes.Add(-event.size)
	l.count(Dropped)
	l.warnings.Do(func() { l.log.Warn("dropping payload events, as the sink does not keep up") })
}

func (l *Logger) header(e Event) http.Header {
	copied := map[string][]string{}
	for _, name := range l.options.Headers {
		if values := e.Header.Values(name); values != nil {
			copied[http.CanonicalHeaderKey(name)] = values
		}
	}
	metadata, _ := json.Marshal(copied) // strings cannot fail
	header := http.Header{
		"Content-Type":            {e.ContentType},
		"Ce-Specversion":          {"1.0"},
		"Ce-Type":                 {"org.kubeflow.serving.inference." + string(e.Kind)},
		"Ce-Id":                   {e.ID},
		"Ce-Source":               {l.origin.Host},
		"Ce-Time":                 {time.Now().UTC().Format(time.RFC3339Nano)},
		"Ce-Inferenceservicename": {l.origin.Service},
		"Ce-Namespace":            {l.origin.Namespace},
		"Ce-Component":            {cmp.Or(l.origin.Component, "predictor")},
		"Ce-Endpoint":             {""},
		"Ce-Revision":             {l.origin.Revision},
		"Ce-Metadata":             {string(metadata)},
	}
	if e.Model != "" {
		header["Ce-Model"] = []string{url.PathEscape(e.Model)} // CloudEvents escapes a header in this way
	}
	if e.Caller != "" {
		header["Ce-Caller"] = []string{e.Caller}
	}
	if e.Copy {
		header["Ce-Copy"] = []string{"true"}
	}
	for name, values := range e.Trace {
		header[name], header[http.CanonicalHeaderKey("Ce-"+name)] = values, values
	}
	return header
}

func (l *Logger) deliver(ctx context.Context, event queued) {
	if ctx.Err() != nil {
		l.count(Dropped)
		return
	}
	body := event.body()
	_, err := backoff.Retry(ctx, func() (struct{}, error) { return struct{}{}, l.post(ctx, event.header, body) },
		backoff.WithMaxTries(attempts), backoff.WithBackOff(&backoff.ExponentialBackOff{InitialInterval: 100 * time.Millisecond, Multiplier: 5, MaxInterval: time.Second}))
	if err != nil {
		l.count(Failed)
		l.warnings.Do(func() {
			l.log.Warn("cannot send a payload event", "sink", contract.RedactURI(l.options.URL), "error", err)
		})
		return
	}
	l.count(Sent)
}

func (l *Logger) post(ctx context.Context, header http.Header, body []byte) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, l.options.URL, bytes.NewReader(body))
	if err != nil {
		return backoff.Permanent(errors.Unwrap(err))
	}
	request.Header = header
	response, err := l.client.Do(request)
	if err != nil {
		return errors.Unwrap(err) // the outer error repeats the URL
	}
	defer func() { _ = response.Body.Close() }()
	_, _ = io.CopyN(io.Discard, response.Body, 64<<10) // so that the connection can be used again
	err = fmt.Errorf("the sink answered %d", response.StatusCode)
	switch code := response.StatusCode; {
	case code < 300:
		return nil
	case code < 500 && code != http.StatusTooManyRequests:
		return backoff.Permanent(err)
	}
	return err
}

// Close sends what is queued, until ctx ends.
func (l *Logger) Close(ctx context.Context) {
	l.closing.Lock()
	l.closed = true
	close(l.queue)
	l.closing.Unlock()
	stop := context.AfterFunc(ctx, func() {
		l.log.Warn("abandoning payload events, as the sink has not taken them in time", "events", len(l.queue))
		l.abandon()
	})
	l.done.Wait()
	stop()
	l.abandon()
	l.client.CloseIdleConnections()
}
