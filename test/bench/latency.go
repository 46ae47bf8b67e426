package main

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net"
	"net/http"
	"slices"
	"syscall"
	"time"
)

// openConnections bounds the requests in flight. One that finds them all busy waits, and that counts as its latency.
const openConnections = 64

// benchLatency sends each server half of the rate that it reached in peak.
func benchLatency(servers []*server, peak *result) *result {
	r := &result{Work: servers[0].model.title() + ", p99 of 1 row at half of each side's peak rate", Unit: seconds}
	for range *repeats {
		for _, s := range servers {
			r.side(s.name).Yardstick = s.yardstick
			r.add(s.name, p99(newLoad(s, work{rows: 1}, s.forms[0]), median(peak.side(s.name).Samples)/2, 2**turn))
		}
	}
	return r
}

// flight is a connection, and the request that it waits for, if any.
type flight struct {
	net.Conn
	request  int
	due      time.Time
	received []byte
}

// p99 sends requests at random moments, whether or not earlier ones have been answered, and times each from the moment
// at which it was due. It spins, since a timer would be late by more than a request takes.
func p99(l *load, rate float64, lasts time.Duration) float64 {
	var idle, busy []*flight
	for range openConnections {
		f := &flight{Conn: must(net.Dial("tcp", l.http))}
		defer func() { _ = f.Close() }()
		idle = append(idle, f)
	}
	var (
		took    []float64
		rng     = rand.New(rand.NewPCG(1, 2))
		checked = make([][]byte, len(l.requests))
		due     = time.Now()
	)
	for sent, end := 0, due.Add(lasts); due.Before(end) || len(busy) > 0; {
		if check(ctx.Err()); due.Before(end) && len(idle) > 0 && !time.Now().Before(due) {
			f := idle[len(idle)-1]
			f.request, f.due, f.received = sent%len(l.requests), due, f.received[:0]
			must(f.Write(l.requests[f.request]))
			idle, busy, sent = idle[:len(idle)-1], append(busy, f), sent+1
			due = due.Add(time.Duration(rng.ExpFloat64() / rate * float64(time.Second)))
		}
		busy = slices.DeleteFunc(busy, func(f *flight) bool {
			body := f.poll()
			if body == nil {
				return false
			}
			took, idle = append(took, time.Since(f.due).Seconds()), append(idle, f)
			if !l.yardstick && !bytes.Equal(body, checked[f.request]) {
				check(l.verify(f.request, body, ""))
				checked[f.request] = body
			}
			return true
		})
	}
	slices.Sort(took)
	return took[len(took)*99/100]
}

// poll returns the answer's body once all of it has come, and never waits.
func (f *flight) poll() []byte {
	f.received = slices.Grow(f.received, 4096)
	before := len(f.received)
	check(must(f.Conn.(*net.TCPConn).SyscallConn()).Read(func(fd uintptr) bool {
		if n, err := syscall.Read(int(fd), f.received[before:cap(f.received)]); n > 0 {
			f.received = f.received[:before+n]
		} else if !errors.Is(err, syscall.EAGAIN) && !errors.Is(err, syscall.EINTR) {
			panic(fmt.Errorf("the server has closed the connection: %w", err))
		}
		return true
	}))
	if len(f.received) == before {
		return nil
	}
	response, err := http.ReadResponse(bufio.NewReaderSize(bytes.NewReader(f.received), 512), nil)
	if err != nil {
		return nil
	}
	defer func() { _ = response.Body.Close() }()
	if body, err := io.ReadAll(response.Body); err == nil {
		return body
	}
	return nil
}
