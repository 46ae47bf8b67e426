package main

import "slices"

// benchCores gives the server the load's core too, so the gain is less than that of a second core of its own.
func benchCores() (results []*result) {
	m := readModel("xgboost")
	one := startServer(salver, m)
	defer one.stop()
	two := startServer(salver, m, func(s *server) { s.cmd.Args[slices.Index(s.cmd.Args, "-c")+1] = "0,1" })
	defer two.stop()
	for _, w := range []work{
		{"1 row of JSON, 16 connections", 1, manyConnections, v1JSON, 0},
		{"1,000 rows of JSON, 16 connections", batch, manyConnections, v1JSON, 0},
		{"1,000 rows of V2 binary, 1 connection", batch, 1, v2Binary, 0},
	} {
		r := &result{Work: m.title() + ", " + w.title, Unit: map[bool]string{true: perSecond, false: seconds}[w.connections > 1]}
		onTwo, onOne := newLoad(two, w, w.own), newLoad(one, w, w.own)
		for round := range *repeats + 1 {
			if a, b := must(onTwo.run(*turn)), must(onOne.run(*turn)); round > 0 {
				r.add("Two cores", a)
				r.add("One core", b)
			}
		}
		results = append(results, r)
	}
	return results
}
