package python

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"io"
	"net"

	"github.com/salver-dev/salver/predictors/engine"
	"github.com/salver-dev/salver/predictors/internal/memory"
	"github.com/salver-dev/salver/predictors/internal/schema"
	"github.com/salver-dev/salver/predictors/tensor"
)

// maxMessageBytes bounds what a worker may send, and so one answer.
const maxMessageBytes = 1 << 30

// message is a call to a worker, or its reply. On the socket it is the lengths of a JSON header and of the
// tensors, in eight bytes each, then the header, then the tensors in binary form. wire.py is the other end.
type message struct {
	Call   string   `json:"call,omitempty"`
	Wanted []string `json:"wanted,omitempty"`
	// Parts has the rows of each request in a batch, and in the reply how many of the tensors are for each.
	Parts []int `json:"parts,omitempty"`

	// Params are the request's, and Allowance is the most memory that the call may take, or 0 for any.
	Params    json.RawMessage `json:"params,omitempty"`
	Allowance int64           `json:"allowance,omitempty"`

	// Error says why a call failed, BadInput that it was the client's fault, and Exhausted that it passed its allowance.
	Error     string `json:"error,omitempty"`
	Step      string `json:"step,omitempty"`
	Traceback string `json:"traceback,omitempty"`
	BadInput  bool   `json:"bad_input,omitempty"`
	Exhausted bool   `json:"exhausted,omitempty"`

	// The first call has what came with the model, and its reply the settled schema. model.py explains the rest.
	Schema      *schema.Schema     `json:"schema,omitempty"`
	MLflow      *MLflow            `json:"mlflow,omitempty"`
	TextOptions engine.TextOptions `json:"text_options,omitzero"`
	Text        *engine.Text       `json:"text,omitempty"`
	Underscored bool               `json:"underscored,omitempty"`
	Inputs      []tensor.Spec      `json:"inputs,omitempty"`
	Outputs     []tensor.Spec      `json:"outputs,omitempty"`
	Declared    engine.Signature   `json:"declared,omitzero"`
	Classes     []string           `json:"classes,omitempty"`
	Notes       []string           `json:"notes,omitempty"`
	Warnings    []string           `json:"warnings,omitempty"`
	Guessed     []string           `json:"guessed,omitempty"`
	Tries       bool               `json:"tries,omitempty"`
	Steady      bool               `json:"steady,omitempty"`
	OwnCode     bool               `json:"own_code,omitempty"`
	Exports     bool               `json:"exports,omitempty"`

	// Model is which of a shared worker's a call is for, and Absent says that the worker does not have it. A load
	// there has a Loader and a Path, and its reply the Bytes that the model takes.
	Model  int64  `json:"model,omitempty"`
	Absent bool   `json:"absent,omitempty"`
	Loader string `json:"loader,omitempty"`
	Path   string `json:"path,omitempty"`
	Bytes  int64  `json:"bytes,omitempty"`
	// HasChannel says that a socket follows the reply. The socket becomes loadChannel.
	HasChannel  bool `json:"channel,omitempty"`
	loadChannel *worker
	// Import is no reply. A shared worker asks for a module in the middle of a call, and waits for an Error or none.
	Import string `json:"import,omitempty"`

	// Description comes with an export.
	Description json.RawMessage `json:"description,omitempty"`

	Layout  []layout `json:"layout"`
	tensors []tensor.Tensor
	// lend, if set, gives the Allowance once a worker is free. A call that waits for one thus keeps nothing from others.
	lend func() memory.Loan
	// If these are set, allowed is asked once a worker is free, and broke is told if the call ends that worker.
	allowed func() error
	broke   func(cause error)
}

type layout struct {
	Name     string          `json:"name"`
	Datatype tensor.Datatype `json:"datatype"`
	Shape    []int           `json:"shape"`
	Size     int             `json:"size"`
}

func send(w io.Writer, m message) (err error) {
	data := make([]byte, 0, memory.Size(m.tensors))
	for _, t := range m.tensors {
		start := len(data)
		if data, err = t.AppendBinary(data); err != nil {
			return err
		}
		m.Layout = append(m.Layout, layout{t.Name, t.Datatype(), t.Shape, len(data) - start})
	}
	header, err := json.Marshal(m)
	if err != nil {
		return err
	}
	frame := binary.LittleEndian.AppendUint64(binary.LittleEndian.AppendUint64(nil, uint64(len(header))), uint64(len(data)))
	_, err = (&net.Buffers{frame, header, data}).WriteTo(w)
	return err
}

func receive(r io.Reader) (m message, err error) {
	var sizes [2]uint64
	if err := binary.Read(r, binary.LittleEndian, sizes[:]); err != nil {
		return m, err
	}
	if max(sizes[0], sizes[1]) > maxMessageBytes {
		return m, errors.New("its answer is larger than 1 GiB")
	}
	frame := make([]byte, sizes[0]+sizes[1])
	if _, err := io.ReadFull(r, frame); err != nil {
		return m, err
	}
	if err := json.Unmarshal(frame[:sizes[0]], &m); err != nil {
		return m, err
	}
	data := frame[sizes[0]:]
	for _, l := range m.Layout {
		if l.Size < 0 || l.Size > len(data) {
			return m, io.ErrUnexpectedEOF
		}
		t, err := tensor.FromBinary(tensor.Spec{Name: l.Name, Datatype: l.Datatype, Shape: l.Shape}, data[:l.Size])
		if err != nil {
			return m, err
		}
		m.tensors, data = append(m.tensors, t), data[l.Size:]
	}
	return m, nil
}
