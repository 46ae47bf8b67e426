package predictors

import (
	"fmt"
	"log/slog"
	"strings"
	"time"

	"github.com/salver-dev/salver/pkg/contract"
)

// DefaultTimeout is the usual value of Config.Timeout.
const DefaultTimeout = 300 * time.Second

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
	// Log is slog's default logger if nil.
	Log *slog.Logger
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
	case c.Format != "" && loaders[c.Format] == nil:
		problem = fmt.Sprintf("the format %q is not supported; use %s", c.Format, strings.Join(Formats(), " or "))
	case c.Timeout <= 0:
		problem = fmt.Sprintf("the timeout is %s; it must be positive", c.Timeout)
	case c.DrainDelay < 0:
		problem = fmt.Sprintf("the drain delay is %s; it must not be negative", c.DrainDelay)
	default:
		return nil
	}
	return &contract.Failure{Reason: contract.InvalidConfiguration, Message: problem}
}
