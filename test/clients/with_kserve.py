"""KServe's REST client, in both protocols, and its gRPC client."""

import asyncio

import grpc
import httpx
import numpy as np
from case import CASE, INPUTS, TARGET, URL, expect_one_answer
from kserve import InferenceGRPCClient, InferenceRESTClient, InferInput, InferRequest, RESTConfig
from kserve.protocol.infer_type import RequestedOutput


def request(binary, model="m", **options):
    inputs = []
    for name, datatype, array in INPUTS:
        if binary or datatype != "FP16":
            inputs.append(InferInput(name, list(array.shape), datatype))
            inputs[-1].set_data_from_numpy(array, binary_data=binary)
    return InferRequest(model, inputs, request_id="7", **options)


async def fails(kind, words, call):
    try:
        await call
    except kind as error:
        assert words in str(error), error
    else:
        raise AssertionError(f"no error with {words}")


async def main():
    v1, v2 = (InferenceRESTClient(RESTConfig(protocol=protocol)) for protocol in ("v1", "v2"))
    rpc = InferenceGRPCClient(TARGET)
    assert await v1.is_server_live(URL) and await v1.is_model_ready(URL, "m")
    assert await v2.is_server_live(URL) and await v2.is_server_ready(URL) and await v2.is_model_ready(URL, "m")
    assert await rpc.is_server_live() and await rpc.is_server_ready() and await rpc.is_model_ready("m")

    headers = {}
    results = {
        "json": await v2.infer(URL, request(False), "m", response_headers=headers),
        "binary": await v2.infer(URL, request(True, parameters={"binary_data_output": True}), "m"),
        "output-0": await v2.infer(URL, request(False, request_outputs=[RequestedOutput("output-0")]), "m"),
        "grpc typed": await rpc.infer(request(False, parameters={"content_type": "pd"})),
        "grpc raw": await rpc.infer(request(True)),
    }
    assert headers["salver-revision"] == CASE.get("revision", "local")
    assert {result.id for result in results.values()} == {"7"}
    answers = {encoding: result.outputs[0].as_numpy() for encoding, result in results.items()}
    for key in ("instances", "inputs") if "instances" in CASE else ():
        answers[key] = (await v1.infer(URL, {key: CASE["instances"]}, "m"))["predictions"]
    if "frame" in CASE:
        answers["frame"] = (await v1.infer(URL, {"inputs": [CASE["frame"]]}, "m"))["predictions"]
    expect_one_answer(answers)

    if CASE.get("echo"):
        for name, datatype, sent in INPUTS:
            if datatype not in ("FP16", "BYTES"):
                for encoding in ("json", "grpc typed"):
                    np.testing.assert_array_equal(results[encoding].get_output_by_name(name).as_numpy(), sent)
    if "contributions" in CASE:
        rows = (await v1.explain(URL, "m", {"instances": CASE["instances"]}))["explanations"]
        got = [[*(row["contributions"][name] for name, _, _ in INPUTS), row["base_value"]] for row in rows]
        np.testing.assert_allclose(got, CASE["contributions"], atol=1e-5)

    await fails(httpx.HTTPStatusError, 'the field "rows" is not supported', v1.infer(URL, {"rows": []}, "m"))
    await fails(grpc.RpcError, "NOT_FOUND", rpc.infer(request(True, "other")))
    await rpc.close()


asyncio.run(main())
