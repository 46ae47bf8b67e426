package v1beta1

// QuantityPattern matches the quantities that Salver takes, such as 512Mi. Kubernetes' usual pattern also
// admits 1e1.5, which its parser refuses, and 1e-999999999, on which its parser hangs.
const QuantityPattern = `^[+-]?(\d{1,32}(\.\d{0,32})?|\.\d{1,32})([KMGTPE]i|[numkMGTPE]|[eE][+-]?\d\d?)?$`
