package server

import (
	"cmp"
	"context"
	"net/http"
	"runtime/debug"

	"github.com/salver-dev/salver/predictors/engine"
	"github.com/salver-dev/salver/predictors/tensor"
)

const serverName = "salver"

func (s *Server) extensions() []string {
	if s.options.Many != nil {
		return []string{"binary_tensor_data", repositoryExtension}
	}
	return []string{"binary_tensor_data"}
}

// release is set by the linker.
var release string

func serverVersion() string {
	if info, ok := debug.ReadBuildInfo(); ok && release == "" {
		return info.Main.Version
	}
	return cmp.Or(release, "unknown")
}

// notReady says why the server, or a model of it that may be nil, takes no requests.
func (s *Server) notReady(m *model) *statusError {
	switch {
	case s.draining.Load():
		return refuse(http.StatusServiceUnavailable, "the server is shutting down")
	case !s.ready.Load():
		return errLoading
	case m != nil:
		return m.health()
	}
	return nil
}

func readiness(body fields, refused *statusError) reply {
	if refused != nil {
		body["ready"], body["error"] = false, refused.message
		return jsonReply(http.StatusServiceUnavailable, body)
	}
	body["ready"] = true
	return jsonReply(http.StatusOK, body)
}

func (s *Server) serverReady(context.Context, target) reply {
	refused := s.notReady(s.only())
	// Readiness needs no key, and a model's own error could reveal details of the model.
	if refused != nil && s.keys != nil && s.notReady(nil) == nil {
		refused = refuse(http.StatusServiceUnavailable, "the model cannot answer at the moment")
	}
	return readiness(fields{}, refused)
}

func (s *Server) modelReady(ctx context.Context, t target) reply {
	body := fields{"name": t.name}
	m, refused := s.look(ctx, t)
	if refused != nil && refused.status == http.StatusNotFound {
		return refused.reply()
	}
	if m != nil {
		if body["digest"] = m.digest; len(m.metadata.Warnings) > 0 {
			body["warnings"] = m.metadata.Warnings
		}
		if m.metadata.Engine != "" {
			body["engine"] = m.metadata.Engine
		}
		if m.metadata.Text != nil {
			// OpenAI's clients look a model up at this path too.
			own := s.openAIModel(t.name)
			body["id"], body["object"], body["created"], body["owned_by"] = own.ID, own.Object, own.Created, own.OwnedBy
		}
		if m.metadata.WhyPython != "" && m.metadata.Text == nil {
			body["why_python"] = m.metadata.WhyPython
		}
	}
	return readiness(body, cmp.Or(s.notReady(m), refused))
}

func (s *Server) modelMetadata(ctx context.Context, t target) reply {
	m, refused := s.look(ctx, t)
	if refused != nil {
		return refused.reply()
	}
	describe := func(specs []tensor.Spec) []fields {
		out := []fields{}
		for _, spec := range specs {
			out = append(out, fields{"name": spec.Name, "datatype": spec.Datatype, "shape": append([]int{}, spec.Shape...)})
		}
		return out
	}
	body := fields{
		"name": t.name, "versions": []string{s.options.Version}, "platform": m.metadata.Platform,
		"inputs": describe(m.signature.Inputs), "outputs": describe(m.signature.Outputs),
	}
	if described := m.schema(); described != nil {
		body["schema"] = described
	}
	if len(m.metadata.Classes) > 0 {
		body["classes"] = m.metadata.Classes
	}
	if len(m.metadata.Warnings) > 0 {
		body["warnings"] = m.metadata.Warnings
	}
	s.describeToGraphs(body, &m.metadata)
	return jsonReply(http.StatusOK, body)
}

// describeToGraphs adds what a graph needs to call the model from a service node.
func (s *Server) describeToGraphs(body fields, m *engine.Metadata) {
	if output := cmp.Or(s.options.Output, m.Prediction); output != "" {
		body["default_output"] = output
	}
	aliases := map[string]string{}
	for alias, at := range m.Aliases {
		aliases[alias], body["aliases"] = m.Outputs[at].Name, aliases
	}
	if len(m.Calls) > 0 {
		body["calls"] = m.Calls
	}
}
