package server

import (
	"context"
	"net/http"
	"slices"
	"time"

	"google.golang.org/grpc"
	_ "google.golang.org/grpc/encoding/gzip" // for clients that compress every call
	"google.golang.org/grpc/health"
	"google.golang.org/grpc/health/grpc_health_v1"
	"google.golang.org/grpc/reflection"
	"google.golang.org/grpc/status"

	"github.com/salver-dev/salver/predictors/engine"
	messages "github.com/salver-dev/salver/predictors/protocol/grpc"
	"github.com/salver-dev/salver/predictors/protocol/grpc/inference"
)

// maxServiceBytes bounds all that a client may send in one call other than ModelInfer.
const maxServiceBytes = 64 << 10

// services answers every gRPC call but ModelInfer.
type services struct {
	inference.UnimplementedGRPCInferenceServiceServer
	*Server
	grpc   *grpc.Server
	health *health.Server
	// streams ends the calls that would otherwise outlast the drain, such as a health watch.
	streams    context.Context
	endStreams context.CancelFunc
}

func newServices(s *Server) *services {
	g := &services{Server: s, grpc: grpc.NewServer(grpc.MaxRecvMsgSize(maxServiceBytes)), health: health.NewServer()}
	g.streams, g.endStreams = context.WithCancel(context.Background())
	service := inference.GRPCInferenceService_ServiceDesc
	if s.options.Many != nil {
		service.Methods = slices.Concat(service.Methods, s.repositoryMethods())
	}
	g.grpc.RegisterService(&service, g)
	grpc_health_v1.RegisterHealthServer(g.grpc, g.health)
	reflection.Register(g.grpc)
	g.setHealth(grpc_health_v1.HealthCheckResponse_NOT_SERVING)
	return g
}

func (g *services) setHealth(state grpc_health_v1.HealthCheckResponse_ServingStatus) {
	for _, name := range []string{"", inference.GRPCInferenceService_ServiceDesc.ServiceName, g.options.Name} {
		g.health.SetServingStatus(name, state)
	}
}

// followHealth keeps gRPC's health service in step with an engine's, until the drain.
func (g *services) followHealth(e engine.Monitored) {
	for ticks := time.Tick(time.Second); ; {
		select {
		case <-g.streams.Done():
			return
		case <-ticks:
		}
		state := grpc_health_v1.HealthCheckResponse_SERVING
		if e.Health() != nil {
			state = grpc_health_v1.HealthCheckResponse_NOT_SERVING
		}
		g.setHealth(state)
	}
}

func (g *services) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	ctx, cancel := context.WithCancel(r.Context())
	defer cancel()
	defer context.AfterFunc(g.streams, func() { time.AfterFunc(time.Second, cancel) })()
	r = r.WithContext(ctx)
	r.Body = http.MaxBytesReader(w, r.Body, maxServiceBytes)
	g.grpc.ServeHTTP(w, r)
}

func (r *statusError) grpcError() error { return status.Error(r.code(), r.message) }

func (g *services) ServerLive(context.Context, *inference.ServerLiveRequest) (*inference.ServerLiveResponse, error) {
	return &inference.ServerLiveResponse{Live: true}, nil
}

func (g *services) ServerReady(context.Context, *inference.ServerReadyRequest) (*inference.ServerReadyResponse, error) {
	return &inference.ServerReadyResponse{Ready: g.notReady(g.only()) == nil}, nil
}

func (g *services) ServerMetadata(context.Context, *inference.ServerMetadataRequest) (*inference.ServerMetadataResponse, error) {
	return &inference.ServerMetadataResponse{Name: serverName, Version: serverVersion(), Extensions: g.extensions()}, nil
}

func (g *services) ModelReady(ctx context.Context, in *inference.ModelReadyRequest) (*inference.ModelReadyResponse, error) {
	m, refused := g.look(ctx, target{in.Name, in.Version})
	if refused != nil && refused.status == http.StatusNotFound {
		return nil, refused.grpcError()
	}
	return &inference.ModelReadyResponse{Ready: refused == nil && g.notReady(m) == nil}, nil
}

func (g *services) ModelMetadata(ctx context.Context, in *inference.ModelMetadataRequest) (*inference.ModelMetadataResponse, error) {
	m, refused := g.look(ctx, target{in.Name, in.Version})
	if refused != nil {
		return nil, refused.grpcError()
	}
	return &inference.ModelMetadataResponse{
		Name: in.Name, Versions: []string{g.options.Version}, Platform: m.metadata.Platform,
		Inputs: messages.Describe(m.signature.Inputs), Outputs: messages.Describe(m.signature.Outputs),
	}, nil
}
