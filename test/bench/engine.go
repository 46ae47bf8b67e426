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

	"golang.org/x/sys/cpu"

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

// engineTargets are ratios to the training library. The usual model's target is higher with AVX-512.
var engineTargets = map[string]float64{"xgboost": map[bool]float64{true: 10, false: 4}[cpu.X86.HasAVX512BW], "wide": 4, "deep": 5}

// otherEngines lists those that give a model's answers. The compilers get only the two main models, as each takes them minutes.
func otherEngines(model string) []string {
	switch model {
	case "xgboost":
		return []string{"oneDAL", "ONNX Runtime", "TL2cgen"}
	case "lightgbm": // oneDAL's answers differ for 16 rows of the 1,000
		return []string{"ONNX Runtime", "TL2cgen", "lleaves"}
	case "categories": // oneDAL cannot read it, and the conversion to ONNX does not end within minutes
		return nil
	}
	return []string{"oneDAL", "ONNX Runtime"}
}

func benchEngine(m *model) []*result {
	own := loadEngine(m)
	library := &result{Work: titles[m.name] + ", against its library", Unit: seconds, Target: engineTargets[m.name]}
	others := &result{Work: titles[m.name] + ", against other engines", Unit: seconds, Target: 1}
	peers := map[string]*pythonEngine{"Library": startEngine(*python, "Library", m, batch)}
	for _, name := range otherEngines(m.name) {
		env := *anchors
		if name == "TL2cgen" || name == "lleaves" {
			env = *compilers
		}
		peers[name] = startEngine(filepath.Join(env, "bin/python"), name, m, batch)
	}
	for range *repeats {
		took := own()
		library.add(salver, took)
		library.add("Library", peers["Library"].time())
		others.add(salver, took)
		for _, name := range otherEngines(m.name) {
			others.add(name, peers[name].time())
		}
	}
	for _, peer := range peers {
		peer.stop()
	}
	return []*result{library, others}[:min(len(peers), 2)]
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
