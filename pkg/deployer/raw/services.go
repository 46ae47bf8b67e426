package raw

import (
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/salver-dev/salver/pkg/workload"
)

// grpcPort is for gateways and meshes that send HTTP/2 only to a port that declares it.
const grpcPort = 81

// Services returns the workload's own Service and, for the front component, the service's one address.
func Services(w workload.Workload) (services []client.Object) {
	for _, name := range serviceNames(w) {
		services = append(services, &corev1.Service{
			ObjectMeta: w.ObjectMeta(name),
			Spec:       corev1.ServiceSpec{Type: corev1.ServiceTypeClusterIP, Selector: w.Selector(), Ports: servicePorts(w)},
		})
	}
	return services
}

// servicePorts declares no protocol on port 80 while a pod takes HTTP/1 there, as Linkerd refuses HTTP/1 on a
// port that declares h2c. A probe over HTTP shows that a server takes it.
func servicePorts(w workload.Workload) []corev1.ServicePort {
	h2c, http1 := true, false
	for _, t := range []*workload.Template{&w.Candidate, w.Baseline} {
		if t != nil {
			c := &t.Spec.Containers[0]
			h2c, http1 = h2c && c.Ports[0].Name == "h2c", http1 || c.ReadinessProbe.HTTPGet != nil
		}
	}
	main := corev1.ServicePort{Name: portName, Protocol: corev1.ProtocolTCP, Port: 80, TargetPort: intstr.FromString(portName)}
	if !h2c {
		return []corev1.ServicePort{main}
	}
	grpc := main
	grpc.Name, grpc.Port, grpc.AppProtocol = "grpc", grpcPort, ptr.To("kubernetes.io/h2c")
	if !http1 {
		main.AppProtocol = grpc.AppProtocol
	}
	return []corev1.ServicePort{main, grpc}
}

// serviceNames returns the names of a workload's Services, starting with the one that clients call.
func serviceNames(w workload.Workload) []string {
	if w.Front {
		return []string{w.Service, w.Name}
	}
	return []string{w.Name}
}
