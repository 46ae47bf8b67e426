package container

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/pflag"

	"github.com/salver-dev/salver/pkg/contract"
	"github.com/salver-dev/salver/predictors"
)

type settings struct {
	predictors.Config
	terminationLog string
}

// CheckArgs returns the error that the container would end with for arguments that it cannot read.
func CheckArgs(args []string) error {
	_, err := readSettings(args, func(string, *pflag.Flag) error { return nil })
	if failure, ok := errors.AsType[*contract.Failure](err); ok {
		return errors.New(failure.Message)
	}
	return err
}

// StaysLocal reports whether Run with those arguments is sure to need no TLS.
func StaysLocal(args []string) bool {
	if slices.Contains(args, "--help") || slices.Contains(args, "-h") {
		return false // parsing would print the help twice
	}
	s, err := parseSettings(args)
	traces := slices.ContainsFunc(os.Environ(), func(variable string) bool { return strings.HasPrefix(variable, "OTEL_") })
	return err == nil && !traces && s.Graph+s.Logger.URL+s.PredictorHost == "" && slices.Contains([]string{"", "file", contract.PVC}, contract.Store(s.URI))
}

// parseSettings reads the contract's variables, and then the flags that override them.
func parseSettings(args []string) (settings, error) { return readSettings(args, readVariable) }

func readSettings(args []string, readVariable func(string, *pflag.Flag) error) (settings, error) {
	var s settings
	flags := pflag.NewFlagSet("predictor", pflag.ContinueOnError)
	s.BindFlags(flags)
	flags.StringVar(&s.URI, "storage-uri", "", "where the model is")
	flags.StringVar(&s.Graph, "graph", "", "for the format graph, its nodes as the controller writes them")
	port := flags.Uint16("port", contract.Port, "the port to listen on")
	host := flags.String("host", "", "the address to listen on; by default all")
	innerPort := flags.Uint16("inner-port", defaultInnerPort(), "the port for metrics and the manager's calls, on by default in a cluster; 0 for none")
	flags.StringVar(&s.Inner.CopyVia, "copy-via", "", "the HOST:PORT to dial for a rollout's copies, in place of the candidate's own name")
	flags.DurationVar(&s.DrainDelay, "drain-delay", 0, "how long to keep answering after SIGTERM")
	flags.StringVar(&s.Dir, "model-dir", contract.ModelDir, "the folder that receives the download")
	flags.StringVar(&s.terminationLog, "termination-log", contract.TerminationLog, "the file that receives a fatal error")

	variables := map[string]string{
		"name": contract.EnvModelName, "format": contract.EnvModelFormat, "storage-uri": contract.EnvStorageURI,
		"port": contract.EnvPort, "timeout": contract.EnvTimeout, "drain-delay": contract.EnvDrainDelay,
		"logger-url": contract.EnvLoggerURL, "logger-mode": contract.EnvLoggerMode, "logger-headers": contract.EnvLoggerHeaders,
		"max-batch-size": contract.EnvMaxBatchSize, "max-batch-latency": contract.EnvMaxBatchLatency,
		"predictor-host": contract.EnvPredictorHost, "predictor-protocol": contract.EnvPredictorProtocol, "explainer-host": contract.EnvExplainerHost,
		"model-dir": contract.EnvModelDir, "max-unpacked": contract.EnvMaxUnpacked, "graph": contract.EnvGraph,
	}
	for name, variable := range variables {
		flags.Lookup(name).Usage += " ($" + variable + ")"
	}
	if err := flags.Parse(args); errors.Is(err, pflag.ErrHelp) {
		return s, err
	} else if err != nil {
		return s, invalid("%v", err)
	}
	if flags.NArg() > 0 {
		return s, invalid("unexpected argument %q; the predictor takes only flags", contract.RedactURI(flags.Arg(0)))
	}
	for name, variable := range variables {
		if err := readVariable(variable, flags.Lookup(name)); err != nil {
			return s, err
		}
	}
	// Knative names its revision in K_REVISION.
	s.Revision = cmp.Or(os.Getenv("K_REVISION"), os.Getenv(contract.EnvTemplate))
	s.Namespace, s.Component = os.Getenv(contract.EnvNamespace), os.Getenv(contract.EnvComponent)
	s.Address = net.JoinHostPort(*host, strconv.Itoa(int(*port)))
	if s.Inner.KnativeService = os.Getenv("K_SERVICE"); *innerPort != 0 {
		s.Inner.Address = net.JoinHostPort(*host, strconv.Itoa(int(*innerPort)))
	}
	return s, nil
}

// defaultInnerPort goes by a variable that the kubelet gives every container.
func defaultInnerPort() uint16 {
	if os.Getenv("KUBERNETES_SERVICE_HOST") == "" {
		return 0
	}
	return contract.InnerPort
}

// readVariable sets a flag that the command line has left alone.
func readVariable(variable string, flag *pflag.Flag) error {
	if value := os.Getenv(variable); value != "" && !flag.Changed {
		if err := flag.Value.Set(value); err != nil {
			return invalid("%s=%q: %v", variable, value, err)
		}
	}
	return nil
}

func invalid(format string, args ...any) error {
	return &contract.Failure{Reason: contract.InvalidConfiguration, Message: fmt.Sprintf(format, args...)}
}
