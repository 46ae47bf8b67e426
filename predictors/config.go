package predictors

import (
	"cmp"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/spf13/pflag"

	"github.com/salver-dev/salver/internal/graphspec"
	"github.com/salver-dev/salver/pkg/contract"
	"github.com/salver-dev/salver/predictors/engine"
	"github.com/salver-dev/salver/predictors/internal/loader"
	"github.com/salver-dev/salver/predictors/internal/memory"
	"github.com/salver-dev/salver/predictors/internal/modelfile"
	"github.com/salver-dev/salver/predictors/payloadlog"
	"github.com/salver-dev/salver/predictors/schedule"
	"github.com/salver-dev/salver/predictors/server"
)

// DefaultTimeout is the usual value of Config.Timeout.
const DefaultTimeout = 300 * time.Second

const (
	maxWorkers             = 256
	defaultBatchLatency    = 5 * time.Millisecond
	defaultModelRefresh    = time.Minute
	defaultModelsInMetrics = 100
	// maxNesting is numpy's limit.
	maxNesting = 64
	// maxBody is what a gRPC message and a Python worker's frame can both hold.
	maxBody = 1 << 30
)

// Config says what to serve, and how.
type Config struct {
	// Name is the NAME in /v1/models/NAME.
	Name string
	// Format is matched without regard to case. If it is empty, the model's content decides.
	Format string
	// URI is a storage URI or a local path.
	URI string
	// Graph takes the place of URI for the format graph. It is what contract.EnvGraph holds.
	Graph string
	// Address is the host and port to listen on.
	Address string
	// Dir is a writable folder for the download.
	Dir string
	// Timeout is the longest that a request may take.
	Timeout time.Duration
	// DrainDelay is how long new requests are still answered after Run's context ends.
	DrainDelay time.Duration
	// Output is what a request that names no output gets. If it is empty, the model decides.
	Output string
	// BestIteration stops an XGBoost model at its best_iteration.
	BestIteration bool
	// NeverNative keeps a model in Python that the native engine could run.
	NeverNative bool
	// ONNXRuntime is the path of that library. If it is empty, the library is searched for.
	ONNXRuntime string
	// PyfuncONNX leaves an ONNX model that MLflow saved to pyfunc, even if there is an ONNX Runtime.
	PyfuncONNX bool
	// Python is the interpreter of the Python worker. If it is empty, that is python3.
	Python string
	// Workers is how many Python workers run. If it is 0, that follows the CPU and memory limits.
	Workers int
	// Requirements lets a requirements.txt beside the model be installed.
	Requirements bool
	// Text is for a Hugging Face model whose own settings lack it.
	Text engine.TextOptions
	// Version is the one version that V2's versioned paths take. If it is empty, that is 1.
	Version string
	// Limits that are 0 have their defaults.
	Limits   server.Limits
	Batching schedule.Batching
	Logger   payloadlog.Options
	// AccessLog logs a line for each prediction.
	AccessLog bool
	// Revision, Namespace and Component name the server in headers, metrics and events.
	Revision, Namespace, Component string
	// MaxUnpacked bounds what an archive may unpack to. If it is 0, that is 64 GiB.
	MaxUnpacked int64
	// PredictorHost and ExplainerHost are what a transformer or an explainer calls. PredictorProtocol is v1 or
	// v2; if it is empty, the predictor is asked.
	PredictorHost, ExplainerHost, PredictorProtocol string
	// MemoryLimit is what the server and its workers may take together. If it is 0, that is the container's limit.
	MemoryLimit int64
	// MultiModel serves each folder or file directly under URI as a model. Name then names only the server.
	MultiModel bool
	// ModelMemory is what those models may take together. If it is 0, that follows the memory limit.
	ModelMemory int64
	// ModelRefresh is how soon a change of their files is noticed. If it is 0, that is a minute.
	ModelRefresh time.Duration
	// ModelsInMetrics is how many of them have series of their own. If it is 0, that is 100.
	ModelsInMetrics int
	// APIKeys, unless it is empty, is a folder with a file for each caller. Only the probes are then answered without a key.
	APIKeys string
	// Inner is the port for metrics and the manager's calls. It is off unless it has an address.
	Inner server.Inner
	// Log is slog's default logger if nil.
	Log *slog.Logger

	budget *memory.Budget
}

// Formats lists the model formats that can be served.
func Formats() []string { return loader.Formats() }

// BindFlags adds the flags that the container and "salver serve" share.
func (c *Config) BindFlags(flags *pflag.FlagSet) {
	flags.StringVar(&c.Name, "name", "", "the NAME in /v1/models/NAME (required without --multi-model)")
	flags.StringVar(&c.Format, "format", "", "one of "+strings.Join(Formats(), ", ")+"; by default the content decides")
	flags.DurationVar(&c.Timeout, "timeout", DefaultTimeout, "the longest that a request may take")
	flags.StringVar(&c.Output, "output", "", "what a request that names no output gets, such as predict_proba")
	flags.BoolVar(&c.BestIteration, "best-iteration", false, "stop an XGBoost model at its best_iteration")
	flags.VarPF(negated{&c.NeverNative}, "native", "", "run a scikit-learn model on the native engine, if that gives the same answers").NoOptDefVal = "true"
	flags.StringVar(&c.ONNXRuntime, "onnxruntime", os.Getenv("SALVER_ONNXRUNTIME"), "the path of libonnxruntime.so ($SALVER_ONNXRUNTIME)")
	flags.BoolVar(&c.PyfuncONNX, "pyfunc-onnx", os.Getenv("SALVER_PYFUNC_ONNX") == "true", "leave MLflow's ONNX models to pyfunc ($SALVER_PYFUNC_ONNX)")
	flags.StringVar(&c.Python, "python", os.Getenv("SALVER_PYTHON"), "the interpreter for Python models; python3 by default ($SALVER_PYTHON)")
	flags.IntVar(&c.Workers, "workers", 0, "how many Python workers to run; by default the CPU and memory limits decide")
	flags.BoolVar(&c.Requirements, "requirements", true, "install a requirements.txt that lies beside the model")
	flags.StringVar(&c.Version, "model-version", "1", "the VERSION in /v2/models/NAME/versions/VERSION")
	flags.BoolVar(&c.AccessLog, "access-log", false, "log a line for each prediction")
	flags.Func(contract.KeysFlag, "answer only callers who have a key; the `folder` has a file for each, named after the caller", c.setAPIKeys)
	flags.Func("max-unpacked", "the largest `size` that an archive may unpack to (default 64 GiB)", c.setMaxUnpacked)

	bindTextFlags(flags, &c.Text)

	flags.BoolVar(&c.MultiModel, "multi-model", false, "serve each folder or file directly under the location as a model")
	flags.Var(size{&c.ModelMemory}, "model-memory", "the memory and disk for those models (default about 60% of the memory limit, or 512 MiB)")
	flags.DurationVar(&c.ModelRefresh, "model-refresh", 0, "how soon a change of their files is noticed (default 1m0s)")
	flags.IntVar(&c.ModelsInMetrics, "models-in-metrics", 0, "how many of them have metrics under their own names (default 100)")

	flags.StringVar(&c.PredictorHost, "predictor-host", "", "for the formats transformer and explainer, the predictor's HOST:PORT")
	flags.StringVar(&c.PredictorProtocol, "predictor-protocol", "", "v1 or v2; by default the predictor is asked")
	flags.StringVar(&c.ExplainerHost, "explainer-host", "", "where a transformer sends :explain; by default to the predictor")

	flags.IntVar(&c.Batching.MaxRows, "max-batch-size", 0, "join requests into batches of up to this many rows (default 64 for a text model, and else none)")
	flags.DurationVar(&c.Batching.MaxLatency, "max-batch-latency", defaultBatchLatency, "how long a request waits for others to join it")
	flags.StringVar(&c.Logger.URL, "logger-url", "", "send requests and answers to this sink, as CloudEvents")
	flags.StringVar(&c.Logger.Mode, "logger-mode", "", "what to send: all (the default), request or response")
	flags.StringSliceVar(&c.Logger.Headers, "logger-headers", nil, "request headers that events carry")

	usual := server.DefaultLimits
	c.Limits.BodyBytes = usual.BodyBytes
	flags.Var(size{&c.Limits.BodyBytes}, "max-body", "the largest body, after decompression too")
	flags.Var(size{&c.Limits.InFlightBytes}, "max-in-flight", "the bytes of all bodies together (default 1/16 of the memory limit, at most 256 MiB)")
	flags.Var(size{&c.MemoryLimit}, "memory-limit", "the memory that the server and its workers may take (default the container's limit)")
	flags.IntVar(&c.Limits.IdleConnections, "max-idle-connections", 0, "the most connections with no request under way (default 2 for each MiB of the memory limit, from 256 to 4096)")
	flags.DurationVar(&c.Limits.IdleTimeout, "idle-timeout", usual.IdleTimeout, "close a connection that has had no request for this long")
	flags.IntVar(&c.Limits.Requests, "max-requests", usual.Requests, "the most predictions in flight")
	flags.IntVar(&c.Limits.Nesting, "max-nesting", usual.Nesting, "the most sizes in a shape, and the deepest that lists may be nested")
	flags.DurationVar(&c.Limits.QueueWait, "max-queue-wait", usual.QueueWait, "refuse a request that is likely to wait longer for the model")
	flags.DurationVar(&c.Limits.ClientTimeout, "client-timeout", usual.ClientTimeout, "a client's time for its headers, and for each MiB of a body")
}

// setMaxUnpacked has none of the bounds of a size in memory.
func (c *Config) setMaxUnpacked(text string) error {
	n, err := humanize.ParseBytes(text)
	if err != nil {
		return errors.New("give a size such as 100GiB")
	}
	c.MaxUnpacked = int64(min(n, 1<<60))
	return nil
}

// setAPIKeys refuses the empty value of an unset shell variable, which would let everyone in.
func (c *Config) setAPIKeys(folder string) error {
	if folder == "" {
		return errors.New("give a folder")
	}
	c.APIKeys = folder
	return nil
}

func (c *Config) keysProblem() string {
	if c.APIKeys == "" {
		return ""
	}
	if _, err := os.ReadDir(c.APIKeys); err != nil {
		return fmt.Sprintf("--api-keys must be a folder with a file for each caller: %v", err)
	}
	if slices.ContainsFunc(c.Logger.Headers, func(name string) bool { return strings.EqualFold(name, "Authorization") }) {
		return "keys are never logged; remove Authorization from the logger's headers, as each event names its caller"
	}
	return ""
}

func (c *Config) validate() error {
	var problem string
	switch limits, loggerErr := c.Limits, c.Logger.Check(); {
	case c.Name == "":
		problem = "the model has no name; set --name or " + contract.EnvModelName
	case strings.ContainsAny(c.Name, "/:?#% "):
		problem = fmt.Sprintf("the name %q cannot be part of a URL; use letters, digits, '-', '_' and '.'", c.Name)
	case (c.Format == graphspec.Format) != (c.Graph != "") || c.Graph != "" && (c.URI != "" || c.MultiModel):
		problem = "the format graph takes its nodes from predictor.graph, and goes with no other location and no --multi-model"
	case c.URI == "" && c.Graph == "":
		problem = "the model has no location; set storageUri or " + contract.EnvStorageURI
	case c.Format != "" && c.Graph == "" && !slices.Contains(Formats(), c.Format):
		problem = fmt.Sprintf("the format %q is not supported; use one of %s", c.Format, strings.Join(Formats(), ", "))
	case loader.IsRelay(c.Format) != (c.PredictorHost != "") || c.PredictorHost == "" && c.ExplainerHost+c.PredictorProtocol != "":
		problem = "the formats transformer and explainer need --predictor-host, and no other takes it, --predictor-protocol or --explainer-host"
	case !slices.Contains([]string{"", "v1", "v2"}, c.PredictorProtocol):
		problem = fmt.Sprintf("the predictor can be called in v1 or v2, not %q; correct protocolVersion", c.PredictorProtocol)
	case c.Timeout <= 0:
		problem = fmt.Sprintf("the timeout is %s; it must be positive", c.Timeout)
	case c.Workers < 0 || c.Workers > maxWorkers:
		problem = fmt.Sprintf("the number of workers is %d; it must be from 1 to %d", c.Workers, maxWorkers)
	case c.DrainDelay < 0:
		problem = fmt.Sprintf("the drain delay is %s; it must not be negative", c.DrainDelay)
	case strings.ContainsAny(c.Version, "/?#% "):
		problem = fmt.Sprintf("the version %q cannot be part of a URL; use letters, digits, '-', '_' and '.'", c.Version)
	case min(limits.BodyBytes, limits.InFlightBytes, int64(limits.Requests), int64(limits.Nesting), int64(limits.QueueWait), int64(limits.ClientTimeout),
		int64(limits.IdleConnections), int64(limits.IdleTimeout), c.MemoryLimit) < 0:
		problem = "a limit is negative; see --max-requests, --max-nesting, --max-queue-wait, --client-timeout, --max-idle-connections and --idle-timeout"
	case limits.BodyBytes > maxBody || limits.Nesting > maxNesting:
		problem = fmt.Sprintf("--max-body may be at most 1 GiB, and --max-nesting at most %d", maxNesting)
	case c.Batching.MaxRows < 0 || c.Batching.MaxLatency < 0:
		problem = "the batch's size and latency must not be negative"
	case c.Batching.MaxRows == 0 && c.Batching.MaxLatency != 0 && c.Batching.MaxLatency != defaultBatchLatency:
		problem = "--max-batch-latency has no effect without --max-batch-size"
	case c.Batching.MaxRows > 0 && c.Batching.MaxLatency >= c.Timeout:
		problem = fmt.Sprintf("a batch may wait for %s, and a request times out after %s; lower batcher.maxLatency", c.Batching.MaxLatency, c.Timeout)
	case loggerErr != nil:
		problem = loggerErr.Error()
	default:
		if problem = cmp.Or(c.multiModelProblem(), c.keysProblem()); problem == "" {
			return nil
		}
	}
	return &contract.Failure{Reason: contract.InvalidConfiguration, Message: problem}
}

func (c *Config) multiModelProblem() string {
	if !c.MultiModel {
		if c.ModelMemory != 0 || c.ModelRefresh != 0 || c.ModelsInMetrics != 0 {
			return "--model-memory, --model-refresh and --models-in-metrics have no effect without --multi-model"
		}
		return ""
	}
	switch limit := cmp.Or(c.MemoryLimit, memory.ContainerLimit()); {
	case c.Format == modelfile.Python || loader.IsRelay(c.Format):
		return fmt.Sprintf("the format %s runs a Python file of its own, so it cannot share a worker with other models; remove multiModel", c.Format)
	case c.ModelMemory < 0 || c.ModelRefresh < 0 || c.ModelsInMetrics < 0:
		return "--model-memory, --model-refresh and --models-in-metrics must not be negative"
	case limit > 0 && c.ModelMemory > limit/5*4:
		return fmt.Sprintf("--model-memory is %s, which leaves too little of the memory limit of %s; lower it to four fifths of that or less",
			humanize.IBytes(uint64(c.ModelMemory)), humanize.IBytes(uint64(limit)))
	}
	return ""
}
