package main

import (
	"fmt"
	"slices"
	"strings"
)

const manyConnections = 16

// work is one kind of request.
type work struct {
	title             string
	rows, connections int
	// own is the form that Salver is sent. A peer is sent each of its own that is of the same family.
	own    string
	target float64
}

func family(form string) string {
	if strings.HasSuffix(form, "JSON") {
		return "JSON"
	}
	return strings.TrimSuffix(form, ", typed")
}

func manyRows(target float64) work { return work{"1,000 rows of JSON", batch, 1, v1JSON, target} }

var works = map[string][]work{
	"xgboost": {
		{"1 row of JSON, 16 connections", 1, manyConnections, v1JSON, 0}, manyRows(7),
		{"1,000 rows of V2 JSON", batch, 1, v2JSON, 7},
		{"1 row of V2 binary, 16 connections", 1, manyConnections, v2Binary, 10}, {"1,000 rows of V2 binary", batch, 1, v2Binary, 4},
		{"1 row of gRPC, 16 connections", 1, manyConnections, grpcRaw, 9}, {"1,000 rows of gRPC", batch, 1, grpcRaw, 4},
	},
	"lightgbm": {manyRows(12)},
	"forest":   {{"1 row of JSON", 1, 1, v1JSON, 100}, manyRows(6)},
	"pipeline": {{"1 row of JSON", 1, 1, v1JSON, 0}},
}

func worksOf(model string) []work {
	if own, ok := works[model]; ok {
		return own
	}
	if slices.Contains(pipelines, model) {
		return pipelineWorks
	}
	return []work{manyRows(0)}
}

func benchServers() (results []*result) {
	for _, name := range slices.Concat([]string{"xgboost", "lightgbm", "forest", "pipeline"}, lessKind) {
		switch {
		case !chosen(name):
		case name == "xgboost":
			results = append(results, benchWhole(readModel(name), *repeats)...)
		default:
			results = append(results, benchModel(readModel(name))...)
		}
	}
	return results
}

// withServers stops the servers once measure has returned, or has failed.
func withServers(m *model, names []string, measure func([]*server) []*result) []*result {
	var servers []*server
	for _, name := range names {
		s := startServer(name, m)
		defer s.stop()
		servers = append(servers, s)
	}
	return measure(servers)
}

func benchModel(m *model) []*result {
	return withServers(m, []string{salver, kserveName, mlserverName, empty}, func(servers []*server) []*result {
		if m.staysInPython() {
			return benchOverhead(servers, worksOf(m.name)[0])
		}
		return benchWorks(servers)
	})
}

// benchWhole measures a model's start and its memory too.
func benchWhole(m *model, starts int) []*result {
	names := []string{salver, kserveName, mlserverName}
	startup := benchStartup(m, names, starts)
	return withServers(m, append(names, batching, empty), func(servers []*server) []*result {
		results := append([]*result{startup}, benchWorks(servers)...)
		memory := &result{Work: m.title() + ", resident memory after those", Unit: mebibytes, Target: 5}
		for _, s := range servers[:len(names)] {
			memory.add(s.name, resident(s.cmd.Process.Pid))
		}
		if results = append(results, memory); m.name != "xgboost" {
			return results
		}
		private := &result{Work: m.title() + ", the same without the pages of program files", Unit: mebibytes}
		for _, s := range servers[:len(names)] {
			private.add(s.name, withDescendants(s.cmd.Process.Pid, "RssAnon"))
		}
		oneRow := results[1]
		share := &result{Work: m.title() + ", 1 row of JSON, as a share of the empty handler's rate", Unit: perSecond, Target: 0.55}
		share.side(salver).Samples, share.side(empty).Samples = oneRow.side(salver).Samples, oneRow.side(empty).Samples
		return append(results, private, share, benchLatency(servers, oneRow))
	})
}

func benchStartup(m *model, names []string, starts int) *result {
	r := &result{Work: m.title() + ", start to first prediction", Unit: seconds, Target: 30}
	if m.name == "xgboost" {
		r.Target = 50
	}
	for round := range starts + 1 {
		for _, name := range names {
			s := startServer(name, m)
			// The first start fills the file cache.
			if s.stop(); round > 0 {
				r.add(name, s.startup)
			}
		}
	}
	return r
}

func benchWorks(servers []*server) (results []*result) {
	for _, w := range worksOf(servers[0].model.name) {
		results = append(results, benchWork(servers, w, func() {}))
	}
	return results
}

// benchWork gives each server its best form, which a turn to warm up picks. It calls between after each round.
func benchWork(servers []*server, w work, between func()) *result {
	r := &result{Work: servers[0].model.title() + ", " + w.title, Unit: seconds, Target: w.target}
	if w.connections > 1 {
		r.Unit = perSecond
	}
	var loads []*load
	for _, s := range servers {
		var (
			best  *load
			score float64
		)
		for _, form := range s.forms {
			if family(form) != family(w.own) || s.name == salver && form != w.own || s.name == batching && w.connections == 1 || s.yardstick && w.rows > 1 {
				continue
			}
			l := newLoad(s, w, form)
			if got := must(l.run(*turn)); best == nil || got > score == (r.Unit == perSecond) {
				best, score = l, got
			}
		}
		if best != nil {
			loads = append(loads, best)
			r.side(s.name).Yardstick = s.yardstick
		}
	}
	for range *repeats {
		for _, l := range loads {
			r.add(l.name, must(l.run(*turn)))
		}
		between()
	}
	return r
}

// benchOverhead takes the time of a bare predict, from the same round, off each server's.
func benchOverhead(servers []*server, w work) []*result {
	m := servers[0].model
	library := startEngine(*python, "Library", m, 1)
	defer library.stop()
	var bare []float64
	whole := benchWork(servers, w, func() { bare = append(bare, library.time()) })
	above := &result{Work: m.title() + ", the time above a bare predict", Unit: seconds, Target: 3}
	for _, s := range whole.Sides {
		for round, took := range s.Samples {
			if !s.Yardstick {
				above.add(s.Name, took-bare[round])
			}
		}
	}
	return []*result{whole, above}
}

// loadAlone sends one work, by its title, to a Salver that runs already, as under a profiler.
func loadAlone(address, name, title string) {
	s := &server{name: salver, model: readModel(name), http: address, grpc: address, forms: salverForms}
	i := slices.IndexFunc(worksOf(name), func(w work) bool { return strings.HasPrefix(w.title, title) })
	if i < 0 {
		panic(fmt.Sprintf("%s has the works %v", name, worksOf(name)))
	}
	r := benchWork([]*server{s}, worksOf(name)[i], func() {})
	fmt.Println(r.Work+":", r.figure(r.Sides[0]))
}
