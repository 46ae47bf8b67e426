package main

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"github.com/salver-dev/salver/predictors/engine"
	"github.com/salver-dev/salver/predictors/engine/trees"
	"github.com/salver-dev/salver/predictors/tensor"
)

const batch = 1000

func benchEngines() (results []*result) {
	for _, name := range slices.Concat([]string{"xgboost", "lightgbm"}, lessKind) {
		if chosen(name) {
			results = append(results, benchEngine(readModel(name))...)
		}
	}
	return results
}

// benchEngine gives the compilers only the two main models, as each takes them minutes.
func benchEngine(m *model) []*result {
	own := loadEngine(m)
	library := &result{Work: titles[m.name] + ", against its library", Unit: seconds, Target: map[string]float64{"xgboost": 4}[m.name]}
	compiled := &result{Work: titles[m.name] + ", against compilers", Unit: seconds, Target: 1}
	peers := map[string]*pythonEngine{"Library": startEngine(*python, "Library", m, batch)}
	names := map[string][]string{"xgboost": {"TL2cgen"}, "lightgbm": {"TL2cgen", "lleaves"}}[m.name]
	for _, name := range names {
		peers[name] = startEngine(filepath.Join(*compilers, "bin/python"), name, m, batch)
	}
	for range *repeats {
		took := own()
		library.add(salver, took)
		library.add("Library", peers["Library"].time())
		compiled.add(salver, took)
		for _, name := range names {
			compiled.add(name, peers[name].time())
		}
	}
	for _, peer := range peers {
		peer.stop()
	}
	return []*result{library, compiled}[:min(1+len(names), 2)]
}

// loadEngine returns a function that takes one turn, and says how long a call took.
func loadEngine(m *model) func() float64 {
	load := map[string]func([]byte) (engine.Engine, error){"xgboost": trees.LoadXGBoost, "lightgbm": trees.LoadLightGBM}[m.Format]
	e := must(load(must(os.ReadFile(m.path()))))
	inputs := []tensor.Tensor{{Name: engine.Input, Shape: []int{batch, len(m.Rows[0])}, Data: m.values(0, batch)}}
	return func() float64 {
		var outputs []tensor.Tensor
		calls, start := 0, time.Now()
		for ; time.Since(start) < *turn; calls++ {
			outputs = must(e.Predict(ctx, inputs))
		}
		took := time.Since(start).Seconds() / float64(calls)
		got, _ := outputs[0].Floats()
		check(m.verify(0, batch, got))
		return took
	}
}

// pythonEngine is peers/engines.py.
type pythonEngine struct {
	cmd *exec.Cmd
	in  io.WriteCloser
	out *json.Decoder
}

func startEngine(interpreter, name string, m *model, rows int) *pythonEngine {
	e := &pythonEngine{cmd: onServerCore(interpreter, "-B", "test/bench/peers/engines.py", name, m.folder, strconv.Itoa(rows))}
	e.in, e.out, e.cmd.Stderr = must(e.cmd.StdinPipe()), json.NewDecoder(must(e.cmd.StdoutPipe())), os.Stderr
	check(e.cmd.Start())
	var got []float64
	check(e.out.Decode(&got))
	if err := m.verify(0, rows, got); err != nil {
		panic(fmt.Errorf("%s: %w", name, err))
	}
	return e
}

func (e *pythonEngine) time() (took float64) {
	must(fmt.Fprintln(e.in, turn.Seconds()))
	check(e.out.Decode(&took))
	return took
}

func (e *pythonEngine) stop() {
	check(e.in.Close())
	check(e.cmd.Wait())
}
