"""Triton's HTTP and gRPC clients, and gRPC's own health and reflection clients."""

import grpc
import numpy as np
import tritonclient.grpc as over_grpc
import tritonclient.http as over_http
from case import CASE, INPUTS, TARGET, expect_one_answer, fails, plain
from grpc_health.v1 import health_pb2, health_pb2_grpc
from grpc_reflection.v1alpha.proto_reflection_descriptor_database import ProtoReflectionDescriptorDatabase
from tritonclient.utils import InferenceServerException


def inputs(module, given=INPUTS, **options):
    return [module.InferInput(n, list(a.shape), kind).set_data_from_numpy(a, **options) for n, kind, a in given]


http, rpc = over_http.InferenceServerClient(TARGET), over_grpc.InferenceServerClient(TARGET)
for client in (http, rpc):
    assert client.is_server_live() and client.is_server_ready()
    assert client.is_model_ready("m") and client.is_model_ready("m", "1")
assert not http.is_model_ready("other")
assert "binary_tensor_data" in http.get_server_metadata()["extensions"]
assert rpc.get_server_metadata().name == "salver"

metadata, message = http.get_model_metadata("m"), rpc.get_model_metadata("m", "1")
for side in ("inputs", "outputs"):
    listed = [[t["name"], t["datatype"], t["shape"]] for t in metadata[side]]
    assert listed == [[t.name, t.datatype, list(t.shape)] for t in getattr(message, side)]
    assert listed == CASE.get("metadata", {}).get(side, listed), listed

first = http.infer("m", inputs(over_http), request_id="7")
assert first.get_response()["id"] == "7"
output = first.get_response()["outputs"][0]
name = output["name"]
assert output["parameters"]["binary_data_size"] > 0
declared = metadata["outputs"][0]
assert (declared["name"], declared["datatype"]) == (name, output["datatype"])
assert all(size in (-1, got) for size, got in zip(declared["shape"], output["shape"], strict=True))

as_json = [over_http.InferRequestedOutput(name, binary_data=False)]
results = {
    "binary": first,
    "gzip": http.infer("m", inputs(over_http), "1", request_compression_algorithm="gzip", timeout=60_000_000),
    "deflate": http.infer("m", inputs(over_http), outputs=as_json, request_compression_algorithm="deflate"),
    "grpc": rpc.infer("m", inputs(over_grpc), outputs=[over_grpc.InferRequestedOutput(name)], client_timeout=60),
    "grpc gzip": rpc.infer("m", inputs(over_grpc), "1", compression_algorithm="gzip", priority=1),
    "grpc deflate": rpc.infer("m", inputs(over_grpc), compression_algorithm="deflate"),
}
if all(kind != "FP16" for _, kind, _ in INPUTS):
    results["json"] = http.infer("m", inputs(over_http, binary_data=False), outputs=as_json)
expect_one_answer({encoding: result.as_numpy(name) for encoding, result in results.items()})
if CASE.get("echo"):
    for result in (first, rpc.infer("m", inputs(over_grpc))):
        for key, _, sent in INPUTS:
            assert (result.as_numpy(key).dtype, plain(result.as_numpy(key))) == (sent.dtype, plain(sent)), key
    picture = [("picture", "BYTES", np.array([[b"\x89PNG\xff\x00"]], dtype=object))]
    assert rpc.infer("m", inputs(over_grpc, picture)).as_numpy("picture")[0, 0] == b"\x89PNG\xff\x00"

for client, module, codes in ((http, over_http, ["400", "404"]), (rpc, over_grpc, ["INVALID_ARGUMENT", "NOT_FOUND"])):
    unknown = [module.InferRequestedOutput("größe 100%")]
    fails(InferenceServerException, [codes[0], "größe 100%"], client.infer, "m", inputs(module), outputs=unknown)
    fails(InferenceServerException, [codes[0], "sequence_"], client.infer, "m", inputs(module), sequence_id=1)
    fails(InferenceServerException, [codes[1], "other"], client.infer, "other", inputs(module))
    fails(InferenceServerException, [codes[1], "no version"], client.infer, "m", inputs(module), "2")

with grpc.insecure_channel(TARGET) as channel:
    health, call = health_pb2_grpc.HealthStub(channel).Check.with_call(health_pb2.HealthCheckRequest(), timeout=60)
    assert health.status == health_pb2.HealthCheckResponse.SERVING
    assert dict(call.initial_metadata())["salver-revision"] == CASE.get("revision", "local")
    reflected = ProtoReflectionDescriptorDatabase(channel)
    assert "inference.GRPCInferenceService" in reflected.get_services()
    assert reflected.FindFileContainingSymbol("inference.ModelInferRequest").package == "inference"
