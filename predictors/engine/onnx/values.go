//go:build cgo

package onnx

import (
	"errors"
	"fmt"
	"reflect"
	"slices"

	ort "github.com/yalue/onnxruntime_go"

	"github.com/salver-dev/salver/predictors/tensor"
)

var datatypes = map[ort.TensorElementDataType]tensor.Datatype{
	ort.TensorElementDataTypeBool: tensor.Bool, ort.TensorElementDataTypeString: tensor.Bytes,
	ort.TensorElementDataTypeUint8: tensor.Uint8, ort.TensorElementDataTypeUint16: tensor.Uint16,
	ort.TensorElementDataTypeUint32: tensor.Uint32, ort.TensorElementDataTypeUint64: tensor.Uint64,
	ort.TensorElementDataTypeInt8: tensor.Int8, ort.TensorElementDataTypeInt16: tensor.Int16,
	ort.TensorElementDataTypeInt32: tensor.Int32, ort.TensorElementDataTypeInt64: tensor.Int64,
	ort.TensorElementDataTypeFloat16: tensor.FP16, ort.TensorElementDataTypeFloat: tensor.FP32, ort.TensorElementDataTypeDouble: tensor.FP64,
}

// specOf leaves the shape nil for a scalar and for an unknown rank, which the binding does not tell apart.
func specOf(info ort.InputOutputInfo) tensor.Spec {
	return tensor.Spec{Name: info.Name, Datatype: datatypes[info.DataType], Shape: convert[int64, int](info.Dimensions)}
}

func convert[From, To int | int64](sizes []From) (out []To) {
	for _, size := range sizes {
		out = append(out, To(size))
	}
	return out
}

func toValue(t tensor.Tensor) (ort.Value, error) {
	if len(t.Shape) == 0 {
		return toScalar(t)
	}
	shape := convert[int, int64](t.Shape)
	if texts, ok := t.Data.([]string); ok {
		if i := slices.Index(t.Missing, true); i >= 0 {
			return nil, fmt.Errorf("value %d is null, and ONNX has no missing string; send the string that stood for one in training", i)
		}
		value, err := ort.NewStringTensor(shape)
		if err != nil {
			return nil, err
		}
		if err := value.SetContents(texts); err != nil {
			return nil, errors.Join(err, value.Destroy())
		}
		return value, nil
	}
	data, err := t.AppendBinary(nil)
	if err != nil {
		return nil, err
	}
	for element, datatype := range datatypes {
		if datatype == t.Datatype() {
			// The binding needs a byte even for an empty tensor.
			return ort.NewCustomDataTensor(shape, append(data, 0), element)
		}
	}
	return nil, fmt.Errorf("%T is not supported", t.Data)
}

func toScalar(t tensor.Tensor) (ort.Value, error) {
	switch data := t.Data.(type) {
	case []bool:
		return ort.NewScalar(data[0])
	case []int32:
		return ort.NewScalar(data[0])
	case []int64:
		return ort.NewScalar(data[0])
	case []float32:
		return ort.NewScalar(data[0])
	case []float64:
		return ort.NewScalar(data[0])
	}
	return nil, fmt.Errorf("a scalar of %s is not supported; give it the shape [1]", t.Datatype())
}

// fromValue returns a tensor that outlives the value.
func fromValue(value ort.Value) (t tensor.Tensor, err error) {
	t.Shape = convert[int64, int](value.GetShape())
	if texts, ok := value.(*ort.StringTensor); ok {
		t.Data, err = texts.GetContents()
		return t, err
	}
	// Each ort.Tensor[T] has its elements in Go's memory.
	data := reflect.ValueOf(value).MethodByName("GetData")
	if _, custom := value.(*ort.CustomDataTensor); custom || !data.IsValid() {
		return t, fmt.Errorf("a value of the type %s is not supported", value.GetONNXType())
	}
	t.Data = data.Call(nil)[0].Interface()
	return t, nil
}

func destroy(values []ort.Value) {
	for _, value := range values {
		if value != nil {
			_ = value.Destroy()
		}
	}
}
