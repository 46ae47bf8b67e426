// Command bench measures Salver and its peers in turns. hack/bench runs it, and docs/design/performance.md has the method.
package main

import (
	"context"
	"flag"
	"log"
	"os"
	"os/signal"
	"regexp"
	"time"
)

var (
	outDir    = flag.String("out", "", "the folder for results")
	modelsDir = flag.String("models", "", "the folder that peers/train.py or peers/pipelines.py wrote")
	storesDir = flag.String("stores", "", "the folder that peers/stores.py wrote")
	python    = flag.String("python", "", "the interpreter with the training libraries")
	compilers = flag.String("compilers", "", "the environment with TL2cgen and lleaves")
	anchors   = flag.String("anchors", "", "the environment with oneDAL and ONNX Runtime")
	kserve    = flag.String("kserve", "", "the environment with KServe")
	mlserver  = flag.String("mlserver", "", "the environment with MLServer")
	infinity  = flag.String("infinity", "", "the environment with Infinity")
	kube      = flag.String("kube", "", "the environment with the API server")
	only      = flag.String("only", "", "measure only the models whose names match this")
	repeats   = flag.Int("repeats", 5, "how many turns each side has")
	turn      = flag.Duration("turn", time.Second, "how long a turn lasts")
)

// ctx ends every process that the benchmark has started.
var ctx context.Context

func main() {
	flag.Parse()
	var stop context.CancelFunc
	ctx, stop = signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	parts := map[string]func() []*result{
		"engine": benchEngines, "servers": benchServers, "pipelines": benchPipelines, "models": benchManyModels,
		"cores": benchCores, "graph": benchGraph, "texts": benchTexts, "copies": benchCopies, "tables": benchTables, "manager": benchManager, "cluster": benchCluster,
	}
	switch part := flag.Arg(0); {
	case parts[part] != nil:
		report(part, parts[part]())
	case part == "chart":
		drawChart()
	case part == "load":
		loadAlone(flag.Arg(1), flag.Arg(2), flag.Arg(3))
	case part == "empty":
		serveEmpty(flag.Arg(1))
	default:
		log.Fatal("run this with make bench")
	}
}

// check panics, so that deferred calls still stop the servers. A benchmark with a wrong answer has no result.
func check(err error) {
	if err != nil {
		panic(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

func chosen(model string) bool { return regexp.MustCompile(*only).MatchString(model) }
