// Package contract holds what the controller and the serving container agree on: how the container
// is configured, where it listens, and how it says why it stopped.
package contract

// The variables that configure the serving container.
const (
	// EnvModelName is the NAME in /v1/models/NAME.
	EnvModelName = "SALVER_MODEL_NAME"
	// EnvModelFormat is the model's format, in lower case.
	EnvModelFormat = "SALVER_MODEL_FORMAT"
	// EnvStorageURI is where the model is downloaded from.
	EnvStorageURI = "SALVER_STORAGE_URI"
	// EnvGraph takes the place of EnvStorageURI for the format graph. It is JSON with a formatVersion.
	EnvGraph = "SALVER_GRAPH"
	// EnvGraphKeyPrefix starts the names of variables that each hold the key of a service that a graph calls.
	EnvGraphKeyPrefix = "SALVER_GRAPH_KEY_"
	// EnvPort is the port to listen on.
	EnvPort = "SALVER_PORT"
	// EnvDrainDelay is how long the server keeps taking requests after SIGTERM, as a Go duration.
	// It covers the time that a Service needs to stop sending to the pod.
	EnvDrainDelay = "SALVER_DRAIN_DELAY"
	// EnvLaunchDrain, if it is true, makes the launcher keep SIGTERM from its server until no connection is left.
	EnvLaunchDrain = "SALVER_LAUNCH_DRAIN"
	// EnvTimeout is the longest that a request may take, as a Go duration.
	EnvTimeout = "SALVER_TIMEOUT"

	// EnvPredictorHost is what a transformer or an explainer calls.
	EnvPredictorHost = "SALVER_PREDICTOR_HOST"
	// EnvExplainerHost is where a transformer sends :explain.
	EnvExplainerHost = "SALVER_EXPLAINER_HOST"
	// EnvPredictorProtocol is the protocol that it calls the predictor in. Without it, it asks the predictor.
	EnvPredictorProtocol = "SALVER_PREDICTOR_PROTOCOL"
	// EnvOwnStorageURI is how the user's own container names its model, for the launcher. The name is KServe's.
	EnvOwnStorageURI = "STORAGE_URI"

	// EnvModelDir moves the download from ModelDir.
	EnvModelDir = "SALVER_MODEL_DIR"
	// EnvMaxUnpacked bounds what an archive may unpack to, as a size such as 100GiB.
	EnvMaxUnpacked = "SALVER_MAX_UNPACKED"
	// EnvBakedRequirements is the path of the requirements.txt whose packages the image has.
	EnvBakedRequirements = "SALVER_BAKED_REQUIREMENTS"

	// EnvLoggerURL is the sink of the payload log, which it turns on.
	EnvLoggerURL = "SALVER_LOGGER_URL"
	// EnvLoggerMode is all, request or response.
	EnvLoggerMode = "SALVER_LOGGER_MODE"
	// EnvLoggerHeaders lists the request headers that events carry, with commas between them.
	EnvLoggerHeaders = "SALVER_LOGGER_HEADERS"
	// EnvMaxBatchSize is the most rows in a batch. It turns batching on.
	EnvMaxBatchSize = "SALVER_MAX_BATCH_SIZE"
	// EnvMaxBatchLatency is how long a request waits for others, as a Go duration.
	EnvMaxBatchLatency = "SALVER_MAX_BATCH_LATENCY"
)

// A container that declares one of these with no value has it filled in. They cannot be part of a
// template, and Knative forbids fieldRef by default.
const (
	// EnvTemplate is the hash of the pod's template.
	EnvTemplate = "SALVER_TEMPLATE"
	// EnvNamespace is the InferenceService's namespace.
	EnvNamespace = "SALVER_NAMESPACE"
	// EnvComponent is the component's name, such as predictor.
	EnvComponent = "SALVER_COMPONENT"
)

// LaunchCommand is the predictor's first argument when it is to download the model and then run the others.
const LaunchCommand = "launch"

// DefaultBatchSize is the size of a batcher that names none.
const DefaultBatchSize = 32

// RevisionHeader is on every response. It names the Knative Revision that answered, or else the template.
const RevisionHeader = "Salver-Revision"

// Port is where the container listens unless it names another port.
const Port = 8080

// InnerPort serves metrics and the manager's calls. It is not declared, as Knative allows only one port.
const InnerPort = 9075

// PredictorRevisionHeader is a transformer's copy of the predictor's RevisionHeader.
const PredictorRevisionHeader = "Salver-Predictor-Revision"

// ViaHeader lists the services whose graphs a request has come through.
const ViaHeader = "Salver-Via"

// SignatureHeader answers a request that has a ViaHeader with two digests: of the model's classes, and of its inputs.
const SignatureHeader = "Salver-Signature"

// NodeHeader lists the nodes that a graph sent a request's rows to.
const NodeHeader = "Salver-Node"

// TimeoutHeader gives the milliseconds after which the caller will have given up.
const TimeoutHeader = "Salver-Timeout-Ms"

// The paths that probes call.
const (
	// LivePath answers 200 while the process runs, also during the download.
	LivePath = "/v2/health/live"
	// ReadyPath answers 200 from when the model is loaded until the drain starts.
	ReadyPath = "/v2/health/ready"
)

// The only folders that the container can write to.
const (
	// ModelDir receives the download.
	ModelDir = "/mnt/models"
	// TempDir is for scratch files.
	TempDir = "/tmp"
)
