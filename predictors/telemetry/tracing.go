package telemetry

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"net/http"
	"os"
	"strings"

	"go.opentelemetry.io/otel"
	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/exporters/otlp/otlptrace/otlptracegrpc"
	"go.opentelemetry.io/otel/exporters/otlp/otlptrace/otlptracehttp"
	"go.opentelemetry.io/otel/propagation"
	"go.opentelemetry.io/otel/sdk/resource"
	sdk "go.opentelemetry.io/otel/sdk/trace"
	"go.opentelemetry.io/otel/trace"
)

// Tracing follows W3C trace context. Its zero value passes the context on, and exports nothing.
type Tracing struct {
	provider *sdk.TracerProvider
	tracer   trace.Tracer
}

// NewTracing exports spans if OpenTelemetry's standard variables name an endpoint.
func NewTracing(ctx context.Context, model, revision string, log *slog.Logger) (Tracing, error) {
	setting := func(name string) string {
		return cmp.Or(os.Getenv("OTEL_EXPORTER_OTLP_TRACES_"+name), os.Getenv("OTEL_EXPORTER_OTLP_"+name))
	}
	if setting("ENDPOINT") == "" || strings.EqualFold(os.Getenv("OTEL_SDK_DISABLED"), "true") || os.Getenv("OTEL_TRACES_EXPORTER") == "none" {
		return Tracing{}, nil
	}
	var (
		exporter sdk.SpanExporter
		err      error
	)
	switch protocol := setting("PROTOCOL"); protocol {
	case "", "http/protobuf":
		exporter, err = otlptracehttp.New(ctx)
	case "grpc":
		exporter, err = otlptracegrpc.New(ctx)
	default:
		err = fmt.Errorf("OTEL_EXPORTER_OTLP_PROTOCOL is %q; use http/protobuf or grpc", protocol)
	}
	if err != nil {
		return Tracing{}, err
	}
	identity, err := resource.New(ctx,
		resource.WithAttributes(attribute.String("service.name", model), attribute.String("service.version", revision)), resource.WithFromEnv())
	if err != nil {
		return Tracing{}, fmt.Errorf("OTEL_RESOURCE_ATTRIBUTES: %w", err)
	}
	otel.SetErrorHandler(otel.ErrorHandlerFunc(func(err error) { log.Warn("cannot export traces", "error", err) }))
	provider := sdk.NewTracerProvider(sdk.WithBatcher(exporter), sdk.WithResource(identity))
	return Tracing{provider, provider.Tracer("github.com/salver-dev/salver")}, nil
}

// Start begins a request's span, under the one that its headers name.
func (t Tracing) Start(ctx context.Context, header http.Header, name string) (context.Context, trace.Span) {
	if header["Traceparent"] != nil {
		ctx = propagation.TraceContext{}.Extract(ctx, propagation.HeaderCarrier(header))
	}
	if t.tracer == nil {
		return ctx, trace.SpanFromContext(ctx)
	}
	return t.tracer.Start(ctx, name, trace.WithSpanKind(trace.SpanKindServer))
}

// Close exports the last spans, until ctx ends.
func (t Tracing) Close(ctx context.Context) {
	if t.provider != nil {
		if err := t.provider.Shutdown(ctx); err != nil {
			otel.Handle(err)
		}
	}
}

// TraceHeaders returns the headers that pass the span of ctx on.
func TraceHeaders(ctx context.Context) http.Header {
	header := http.Header{}
	propagation.TraceContext{}.Inject(ctx, propagation.HeaderCarrier(header))
	return header
}
