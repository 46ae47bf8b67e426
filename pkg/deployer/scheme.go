package deployer

import (
	"k8s.io/apimachinery/pkg/runtime"
	clientgoscheme "k8s.io/client-go/kubernetes/scheme"

	"github.com/salver-dev/salver/apis/serving/v1beta1"
)

// NewScheme returns a scheme with Kubernetes' kinds, Salver's and the deployers'.
func NewScheme(deployers ...Deployer) (*runtime.Scheme, error) {
	builder := runtime.NewSchemeBuilder(clientgoscheme.AddToScheme, v1beta1.AddToScheme)
	for _, d := range deployers {
		if add := d.Describe().AddToScheme; add != nil {
			builder.Register(add)
		}
	}
	scheme := runtime.NewScheme()
	return scheme, builder.AddToScheme(scheme)
}
