package v1beta1

// The reasons of a service that is well, or on its way. docs/reference/status.md explains every reason.
const (
	ReasonAvailable     = "Available"
	ReasonCanary        = "Canary"
	ReasonStopped       = "Stopped"
	ReasonProgressing   = "Progressing"
	ReasonJudging       = "Judging"
	ReasonSwitchingMode = "SwitchingMode"
	ReasonApplyFailed   = "ApplyFailed"
	ReasonUnavailable   = "Unavailable"
	ReasonReplicasSet   = "ReplicasSet"
	ReasonAutoscaler    = "Autoscaler"
	ReasonOldPodsServe  = "OldPodsServe"
)

// The reasons of a stalled service. Those that the serving container gives are in package contract.
const (
	ReasonInvalidSpec              = "InvalidSpec"
	ReasonUnknownMode              = "UnknownMode"
	ReasonModeUnavailable          = "ModeUnavailable"
	ReasonNoRuntime                = "NoRuntime"
	ReasonNotOwned                 = "NotOwned"
	ReasonRefused                  = "Refused"
	ReasonFeatureDisabled          = "FeatureDisabled"
	ReasonHistoryUnreadable        = "HistoryUnreadable"
	ReasonCandidateRejected        = "CandidateRejected"
	ReasonImagePullFailed          = "ImagePullFailed"
	ReasonOutOfMemory              = "OutOfMemory"
	ReasonUnschedulable            = "Unschedulable"
	ReasonEvicted                  = "Evicted"
	ReasonQuotaExceeded            = "QuotaExceeded"
	ReasonMissingReference         = "MissingReference"
	ReasonMountFailed              = "MountFailed"
	ReasonPodRefused               = "PodRefused"
	ReasonContainerFailed          = "ContainerFailed"
	ReasonRoutingFailed            = "RoutingFailed"
	ReasonProgressDeadlineExceeded = "ProgressDeadlineExceeded"
)
