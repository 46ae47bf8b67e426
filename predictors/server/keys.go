package server

import (
	"net/http"
	"slices"

	"google.golang.org/grpc/health/grpc_health_v1"

	"github.com/salver-dev/salver/internal/copies"
	"github.com/salver-dev/salver/pkg/contract"
	"github.com/salver-dev/salver/predictors/protocol/grpc/inference"
)

var (
	errNoKey = refuse(http.StatusUnauthorized, "the request has no valid key; send the header Authorization: Bearer KEY")

	// The probes are all that is answered without a key.
	restProbes = []string{contract.LivePath, contract.ReadyPath}
	grpcProbes = []string{
		grpc_health_v1.Health_Check_FullMethodName,
		inference.GRPCInferenceService_ServerLive_FullMethodName, inference.GRPCInferenceService_ServerReady_FullMethodName,
	}
)

func isProbe(r *http.Request, path string, isGRPC bool) bool {
	switch {
	case r.Header[copies.Header] != nil:
		return false
	case isGRPC:
		return slices.Contains(grpcProbes, r.URL.Path)
	}
	return (r.Method == http.MethodGet || r.Method == http.MethodHead) && slices.Contains(restProbes, path)
}

// authenticate replaces a request's key with its caller's name, so that nothing after it can log the key. It
// reports whether there is a caller.
func (s *Server) authenticate(r *http.Request) bool {
	caller := s.keys.Caller(r.Header.Get("Authorization"))
	if first := r.Header.Get(contract.CallerHeader); caller == contract.OwnKey && s.keys.Knows(first) {
		caller = first
	}
	delete(r.Header, "Authorization")
	r.Header[contract.CallerHeader] = []string{caller}
	return caller != ""
}

func (s *Server) refuseUnauthenticated(w http.ResponseWriter, r *http.Request, isGRPC bool) {
	s.metrics.Unauthenticated.Inc()
	if s.options.AccessLog {
		s.options.Log.Info("request", "status", http.StatusUnauthorized)
	}
	w.Header().Set("Www-Authenticate", contract.KeyChallenge)
	if isGRPC {
		writeGRPCHeader(w)
		writeGRPCError(w, errNoKey)
		return
	}
	s.refuseUnread(w, r, func() { errNoKey.replyTo(r).write(w) })
}

// addCredentials sets the headers that authenticate a call to another of the service's pods, on behalf of a caller.
func (s *Server) addCredentials(header http.Header, caller string) http.Header {
	if s.keys != nil && s.keys.Own() != "" {
		header.Set("Authorization", "Bearer "+s.keys.Own())
		header.Set(contract.CallerHeader, caller)
	}
	return header
}
