package server

import (
	"fmt"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/salver-dev/salver/predictors/engine"
)

// nativeEcho answers with the very buffer that the request was decoded into.
type nativeEcho struct{ echo }

func (e nativeEcho) Metadata() engine.Metadata {
	m := e.echo.Metadata()
	m.Engine = engine.Native
	return m
}

func TestLargeRequestsNeverSeeEachOthersBuffers(t *testing.T) {
	eachProtocol(t, Options{Timeout: time.Minute}, func(_ *testing.T, r running) {
		r.SetModel(nativeEcho{atOnce}, "")
		var callers sync.WaitGroup
		for caller := range 4 {
			callers.Go(func() {
				for round := range 10 {
					rows := strings.Repeat(fmt.Sprintf("[%d,%d],", caller, round), 9000-100*round) + "[0,0]"
					r.expect("POST", "/v1/models/m:predict", strings.NewReader(`{"instances":[`+rows+`]}`), 200, `{"predictions":[`+rows+`]}`)
				}
			})
		}
		callers.Wait()
	})
}
