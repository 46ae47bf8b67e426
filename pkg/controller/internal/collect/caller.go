package collect

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/salver-dev/salver/internal/evidence"
	"github.com/salver-dev/salver/pkg/contract"
)

const (
	callTimeout    = 3 * time.Second
	maxReportBytes = 256 << 10
)

// The usual problems, as sentences that stay the same while the cause does.
var (
	errNoPort     = fmt.Errorf("the baseline's pods do not count copies on port %d, as they run another project's server or an older Salver", contract.InnerPort)
	errNoResponse = fmt.Errorf("the manager gets no answer from port %d of the baseline's pods; a NetworkPolicy or a mesh may be in the way", contract.InnerPort)
)

// Dial opens a connection, as net.Dialer does.
type Dial = func(ctx context.Context, network, address string) (net.Conn, error)

// caller follows no redirect, and ignores any proxy of the manager's.
type caller struct{ transport *http.Transport }

func newCaller(dial Dial) caller {
	return caller{&http.Transport{DialContext: dial, DisableCompression: true, IdleConnTimeout: evidence.LeaseTime}}
}

func (c caller) close() { c.transport.CloseIdleConnections() }

// askAll returns an error only if there are pods and none could be read.
func (c caller) askAll(ctx context.Context, pods []Pod, lease evidence.Lease) (read []evidence.Report, err error) {
	var all sync.WaitGroup
	reports, errs := make([]evidence.Report, len(pods)), make([]error, len(pods))
	for i, pod := range pods {
		all.Go(func() { reports[i], errs[i] = c.ask(ctx, pod.Address, lease) })
	}
	all.Wait()
	for i, report := range reports {
		if errs[i] == nil {
			report.Counter = string(pods[i].UID) + "/" + report.Counter
			read = append(read, report)
		}
	}
	if len(read) > 0 {
		return read, nil
	}
	return nil, cmp.Or(errs...)
}

func (c caller) ask(ctx context.Context, address string, lease evidence.Lease) (report evidence.Report, err error) {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	body, err := json.Marshal(lease)
	if err != nil {
		return report, err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, "http://"+address+evidence.LeasePath, bytes.NewReader(body))
	if err != nil {
		return report, err
	}
	request.Header.Set("User-Agent", "salver-manager")
	response, err := c.transport.RoundTrip(request)
	if errors.Is(err, syscall.ECONNREFUSED) {
		return report, errNoPort
	} else if err != nil {
		return report, errNoResponse
	}
	defer func() { _ = response.Body.Close() }()
	switch body, err = io.ReadAll(io.LimitReader(response.Body, maxReportBytes)); {
	case err != nil || response.StatusCode >= http.StatusInternalServerError:
		return report, errNoResponse
	case response.StatusCode == http.StatusBadRequest:
		return report, fmt.Errorf("the baseline's pods refuse to copy: %.200q", strings.TrimSpace(string(body)))
	case json.Unmarshal(body, &report) != nil || report.Terms != lease.Terms:
		return report, errNoPort
	}
	return report, nil
}
