package server

import (
	"encoding/binary"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"google.golang.org/grpc/codes"

	"github.com/salver-dev/salver/predictors/payloadlog"
	"github.com/salver-dev/salver/predictors/protocol/grpc"
	"github.com/salver-dev/salver/predictors/protocol/grpc/inference"
	v2 "github.com/salver-dev/salver/predictors/protocol/v2"
)

// ModelInfer does not go through grpc-go, which reads and inflates a whole message before a handler can
// refuse it. A unary call is one message after a prefix: a byte for compression, and four for the length.
const prefixBytes = 5

var grpcCodes = map[int]codes.Code{
	http.StatusBadRequest:            codes.InvalidArgument,
	http.StatusUnauthorized:          codes.Unauthenticated,
	http.StatusNotFound:              codes.NotFound,
	http.StatusRequestTimeout:        codes.DeadlineExceeded,
	http.StatusRequestEntityTooLarge: codes.ResourceExhausted,
	http.StatusUnsupportedMediaType:  codes.Unimplemented,
	http.StatusTooManyRequests:       codes.ResourceExhausted,
	statusClientLeft:                 codes.Canceled,
	http.StatusBadGateway:            codes.Unavailable,
	http.StatusServiceUnavailable:    codes.Unavailable,
	http.StatusGatewayTimeout:        codes.DeadlineExceeded,
}

func (r *statusError) code() codes.Code {
	if code, ok := grpcCodes[r.status]; ok {
		return code
	}
	return codes.Internal
}

var timeoutUnits = map[byte]time.Duration{'H': time.Hour, 'M': time.Minute, 'S': time.Second, 'm': time.Millisecond, 'u': time.Microsecond, 'n': time.Nanosecond}

// grpcTimeout reads up to eight digits and a unit. It gives 0 for no timeout.
func grpcTimeout(text string) time.Duration {
	if len(text) < 2 {
		return 0
	}
	n, _ := strconv.ParseUint(text[:len(text)-1], 10, 32)
	if unit := timeoutUnits[text[len(text)-1]]; unit > 0 && time.Duration(n) < 10_000*time.Hour/unit {
		return time.Duration(n) * unit
	}
	return 0
}

const modelInferPath = inference.GRPCInferenceService_ModelInfer_FullMethodName

// readMessage takes a copy's whole body, which has no prefix.
func (x *exchange) readMessage() ([]byte, error) {
	if x.isCopy {
		return x.readREST()
	}
	source := &upload{exchange: x}
	var prefix [prefixBytes]byte
	if _, err := io.ReadFull(source, prefix[:]); err != nil {
		return nil, x.unreadable(err)
	}
	size, encoding := int64(binary.BigEndian.Uint32(prefix[1:])), ""
	if prefix[0] != 0 {
		encoding = x.r.Header.Get("Grpc-Encoding")
	}
	framed := &io.LimitedReader{R: source, N: size}
	message, err := x.readBody(framed, size, encoding)
	if err != nil {
		return nil, err
	}
	if n, _ := source.Read(prefix[:]); n > 0 || framed.N > 0 {
		return nil, refuse(http.StatusBadRequest, "the call does not hold exactly one message")
	}
	return message, nil
}

func (x *exchange) inferGRPC() (reply, error) {
	x.giveUpAfter(grpcTimeout(x.r.Header.Get("Grpc-Timeout")))
	x.weigh = func(message []byte) footprint {
		allocated, values := grpc.Weigh(message)
		return footprint{body: int64(len(message)), decoding: allocated, cells: values}
	}
	message, err := x.readMessage()
	if err != nil {
		return reply{}, err
	}
	var request grpc.Request
	if err := x.decode(func() (err error) {
		if request, err = (grpc.Decoder{MaxNesting: x.limits.Nesting, Schema: x.model.metadata.Schema}).Decode(message); err != nil {
			x.logBody(payloadlog.Request, message, err)
		}
		return err
	}); err != nil {
		return reply{}, err
	}
	if refused := x.check(target{request.Model, request.Version}); refused != nil {
		return reply{}, refused
	}
	x.logInputs(v2.Request{ID: request.ID, Inputs: request.Inputs, Outputs: request.Outputs}, len(message))
	x.giveUpAfter(request.Timeout)
	if err := x.passParams(request.Params); err != nil {
		return reply{}, err
	}
	outputs, err := x.infer(request.Inputs, request.Outputs)
	if err != nil {
		return reply{}, err
	}
	body, err := request.AppendAnswer(make([]byte, prefixBytes), outputs)
	if err != nil {
		return reply{}, err
	}
	binary.BigEndian.PutUint32(body[1:], uint32(len(body)-prefixBytes))
	x.logOutputs(request.ID, outputs, len(body))
	return reply{status: http.StatusOK, body: body}, nil
}

// writeGRPC always puts the status in trailers: some proxies lose one that comes with the headers.
func (x *exchange) writeGRPC(answer reply, refused *statusError) {
	writeGRPCHeader(x.w)
	if refused != nil {
		writeGRPCError(x.w, refused)
		return
	}
	x.writeBody(answer.body)
	x.w.Header()[http.TrailerPrefix+"Grpc-Status"] = []string{"0"}
}

func writeGRPCHeader(w http.ResponseWriter) {
	header := w.Header()
	header["Content-Type"] = []string{"application/grpc"}
	header["Grpc-Accept-Encoding"] = []string{"identity,gzip,deflate"}
	// Without this, net/http adds a length, at which a proxy or a client stops reading.
	header["Content-Length"] = nil
	w.WriteHeader(http.StatusOK)
}

func writeGRPCError(w http.ResponseWriter, refused *statusError) {
	header := w.Header()
	header[http.TrailerPrefix+"Grpc-Status"] = []string{strconv.Itoa(int(refused.code()))}
	// Clients refuse trailers past 8 KiB, and the escapes can triple a message.
	message := strings.ToValidUTF8(refused.message[:min(len(refused.message), 2000)], "")
	header[http.TrailerPrefix+"Grpc-Message"] = []string{url.PathEscape(message)}
}
