package predictors

import (
	"fmt"
	"log/slog"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"github.com/salver-dev/salver/pkg/contract"
)

// DefaultTimeout is the usual value of Config.Timeout.
const DefaultTimeout = 300 * time.Second

const maxWorkers = 256

// Config says what to serve, and how.
type Config struct {
	// Name is the NAME in /v1/models/NAME.
	Name string
	// Format is matched without regard to case. If it is empty, the model's content decides.
	Format string
	// URI is a storage URI or a local path.
	URI string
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
	// ONNXRuntime is the path of that library. If it is empty, the library is searched for.
	ONNXRuntime string
	// Python is the interpreter of the Python worker. If it is empty, that is python3.
	Python string
	// Workers is how many Python workers run. If it is 0, that follows the CPU limit.
	Workers int
	// Requirements lets a requirements.txt beside the model be installed.
	Requirements bool
	// Log is slog's default logger if nil.
	Log *slog.Logger
}

// BindFlags adds the flags that the container and "salver serve" share.
func (c *Config) BindFlags(flags *pflag.FlagSet) {
	flags.StringVar(&c.Name, "name", "", "the NAME in /v1/models/NAME (required)")
	flags.StringVar(&c.Format, "format", "", "one of "+strings.Join(Formats(), ", ")+"; by default the content decides")
	flags.DurationVar(&c.Timeout, "timeout", DefaultTimeout, "the longest that a request may take")
	flags.StringVar(&c.Output, "output", "", "what a request that names no output gets, such as predict_proba")
	flags.BoolVar(&c.BestIteration, "best-iteration", false, "stop an XGBoost model at its best_iteration")
	flags.StringVar(&c.ONNXRuntime, "onnxruntime", os.Getenv("SALVER_ONNXRUNTIME"), "the path of libonnxruntime.so ($SALVER_ONNXRUNTIME)")
	flags.StringVar(&c.Python, "python", os.Getenv("SALVER_PYTHON"), "the interpreter for Python models; python3 by default ($SALVER_PYTHON)")
	flags.IntVar(&c.Workers, "workers", 0, "how many Python workers to run; by default the CPU limit decides")
	flags.BoolVar(&c.Requirements, "requirements", true, "install a requirements.txt that lies beside the model")
}

func (c *Config) validate() error {
	var problem string
	switch {
	case c.Name == "":
		problem = "the model has no name; set --name or " + contract.EnvModelName
	case strings.ContainsAny(c.Name, "/:?#% "):
		problem = fmt.Sprintf("the name %q cannot be part of a URL; use letters, digits, '-', '_' and '.'", c.Name)
	case c.URI == "":
		problem = "the model has no location; set storageUri or " + contract.EnvStorageURI
	case c.Format != "" && !slices.Contains(Formats(), c.Format):
		problem = fmt.Sprintf("the format %q is not supported; use one of %s", c.Format, strings.Join(Formats(), ", "))
	case c.Timeout <= 0:
		problem = fmt.Sprintf("the timeout is %s; it must be positive", c.Timeout)
	case c.Workers < 0 || c.Workers > maxWorkers:
		problem = fmt.Sprintf("the number of workers is %d; it must be from 1 to %d", c.Workers, maxWorkers)
	case c.DrainDelay < 0:
		problem = fmt.Sprintf("the drain delay is %s; it must not be negative", c.DrainDelay)
	default:
		return nil
	}
	return &contract.Failure{Reason: contract.InvalidConfiguration, Message: problem}
}
