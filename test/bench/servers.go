package main

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"github.com/salver-dev/salver/predictors/engine"
)

// server is one that runs, with the model that it first answered for.
type server struct {
	name       string
	model      *model
	http, grpc string
	forms      []string
	// repository is MLServer's folder.
	repository string
	// yardstick marks the empty handler, whose answers mean nothing.
	yardstick bool
	cmd       *exec.Cmd
	stop      func()
	// startup is the seconds from the start of its process to its first prediction.
	startup float64
}

const (
	salver       = "Salver"
	multiModel   = "Salver, multi-model"
	kserveName   = "KServe"
	mlserverName = "MLServer"
	batching     = "MLServer, batching"
	empty        = "Empty handler"
)

var salverForms = []string{v1JSON, v2JSON, v2Binary, grpcRaw}

// startServer lets the caller change the command first.
func startServer(name string, m *model, changes ...func(*server)) *server {
	port, grpcPort := freePort(), freePort()
	s := &server{name: name, model: m, http: "127.0.0.1:" + port, grpc: "127.0.0.1:" + grpcPort}
	switch name {
	case salver:
		s.grpc, s.forms = s.http, salverForms
		s.cmd = onServerCore("bin/predictor", "--name="+m.served, "--host=127.0.0.1", "--port="+port, "--model-dir="+*outDir)
		s.cmd.Args = append(s.cmd.Args, salverFlags(m)...)
		if m.Texts != nil {
			s.forms = []string{openAIJSON}
		}
	case kserveText, infinityTorch, infinityONNX:
		s.runTextPeer(port)
	case graphName:
		s.forms = []string{v1JSON}
		s.cmd = onServerCore("bin/predictor", "--name="+m.served, "--host=127.0.0.1", "--port="+port, "--model-dir="+*outDir, "--format=graph", "--graph="+graphOf(m))
	case multiModel:
		s.forms = []string{v1JSON}
		s.cmd = onServerCore("bin/predictor", "--multi-model", "--host=127.0.0.1", "--port="+port, "--format="+m.Format,
			"--storage-uri="+filepath.Dir(m.path()), "--model-dir="+filepath.Join(*outDir, "scratch"), fmt.Sprintf("--memory-limit=%dMiB", memoryLimit))
	case kserveName:
		s.forms = []string{v1JSON, v2JSON, v2Binary, grpcRaw, grpcTyped}
		s.cmd = onServerCore(filepath.Join(*kserve, "bin/python"), "-B", "test/bench/peers/with_kserve.py", peerFormat(m), m.path(), port, grpcPort)
	case empty:
		s.forms, s.yardstick = []string{v1JSON}, true
		s.cmd = onServerCore(must(os.Executable()), "empty", s.http)
	default:
		s.forms = []string{v2JSON, grpcRaw, grpcTyped}
		s.repository = mlserverFolder(m, port, grpcPort, name == batching)
		s.cmd = onServerCore(filepath.Join(*mlserver, "bin/mlserver"), "start", s.repository)
		s.cmd.Env = append(s.cmd.Env, "PYTHONPATH=test/bench/peers", "PYTHONDONTWRITEBYTECODE=1")
	}
	for _, change := range changes {
		change(s)
	}
	probe := newLoad(s, work{rows: 1, connections: 1}, s.forms[0])
	begin := time.Now()
	s.stop = start(name, s.cmd)
	for {
		_, err := probe.run(0)
		answered := err == nil
		if s.startup = time.Since(begin).Seconds(); answered {
			err = s.checkEngine()
		}
		if err == nil {
			return s
		}
		if answered || s.startup > 60 || ctx.Err() != nil {
			s.stop()
			panic(fmt.Errorf("see %s.log in %s: %w", name, *outDir, err))
		}
		time.Sleep(time.Since(begin) / 100)
	}
}

func salverFlags(m *model) []string {
	if m.exported != "" {
		return []string{"--format=salver", "--storage-uri=" + m.exported, "--output=predict_proba"}
	}
	return []string{"--format=" + m.Format, "--storage-uri=" + m.path(), "--python=" + *python, fmt.Sprint("--native=", !m.staysInPython())}
}

// peerFormat tells a Pipeline over a DataFrame from the models that take an array.
func peerFormat(m *model) string {
	if m.Records != nil {
		return "frame"
	}
	return m.Format
}

// checkEngine keeps a row of the tables from measuring another engine than its title says.
func (s *server) checkEngine() error {
	if s.name != salver {
		return nil
	}
	want := engine.Native
	if s.model.staysInPython() {
		want = engine.Python
	}
	response, err := http.Get("http://" + s.http + "/v1/models/" + s.model.served)
	if err != nil {
		return err
	}
	defer func() { _ = response.Body.Close() }()
	var status struct{ Engine string }
	if err := json.NewDecoder(response.Body).Decode(&status); err != nil {
		return err
	}
	if status.Engine != want {
		return fmt.Errorf("%s runs on the engine %q, and not %q", s.model.name, status.Engine, want)
	}
	return nil
}

// mlserverFolder turns off what costs time on one core: the worker processes, the log, metrics and gzip.
func mlserverFolder(m *model, port, grpcPort string, batches bool) string {
	folder := filepath.Join(*outDir, fmt.Sprint("mlserver-", batches))
	check(os.MkdirAll(folder, 0o755))
	offerToMLServer(folder, m, batches)
	check(os.WriteFile(filepath.Join(folder, "settings.json"), must(json.Marshal(object{
		"host": "127.0.0.1", "http_port": port, "grpc_port": grpcPort, "debug": false, "parallel_workers": 0, "metrics_endpoint": nil,
		"gzip_enabled": false, "metrics_dir": folder, "environments_dir": folder,
	})), 0o644))
	return folder
}

// offerToMLServer makes a model the only one in the folder's repository.
func offerToMLServer(folder string, m *model, batches bool) {
	class := map[string]string{"xgboost": "XGBoostModel", "lightgbm": "LightGBMModel", "sklearn": "SKLearnModel"}[m.Format]
	settings := object{"name": m.served, "implementation": "mlserver_" + m.Format + "." + class, "parameters": object{"uri": m.path()}}
	if m.Records != nil {
		settings["implementation"] = "with_mlserver.Model"
	}
	if batches {
		settings["max_batch_size"], settings["max_batch_time"] = manyConnections, 0.005
	}
	check(os.WriteFile(filepath.Join(folder, "model-settings.json"), must(json.Marshal(settings)), 0o644))
}

// serveEmpty shows what net/http and the kernel cost with no model.
func serveEmpty(address string) {
	check(http.ListenAndServe(address, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		_, _ = io.WriteString(w, "{}")
	})))
}
