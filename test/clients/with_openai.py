"""Call a text model with OpenAI's and Cohere's clients: with_openai.py embed|rerank URL NAME [KEY]."""

import json
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import cohere
import httpx
import numpy as np
import openai
from texts import DOCUMENTS, LONG, QUERY, TEXTS

task, url, name, *given = sys.argv[1:]
key = given[0] if given else "none"
want = json.loads(Path(__file__).with_name("texts.json").read_text())
http = httpx.Client(base_url=url, headers={"authorization": f"Bearer {key}"}, timeout=60)


def vectors(answer):
    assert [entry.index for entry in answer.data] == list(range(len(answer.data)))
    return np.array([entry.embedding for entry in answer.data])


def expect_equal(got, wanted):
    cosines = (got * wanted).sum(1) / np.linalg.norm(got, axis=1) / np.linalg.norm(wanted, axis=1)
    assert cosines.min() > 0.9999, cosines
    np.testing.assert_allclose(np.linalg.norm(got, axis=1), 1, atol=1e-5)


def refused(kind, call, **options):
    try:
        call(**options)
    except kind as error:
        return error
    raise AssertionError(f"{options} was answered")


def embed():
    library = np.array(want["embeddings"])
    for prefix in ("/v1", "/openai/v1"):
        client = openai.OpenAI(base_url=url + prefix, api_key=key, max_retries=0)
        assert name in [model.id for model in client.models.list()]
        assert client.models.retrieve(name).id == name
        raw = client.embeddings.with_raw_response.create(model=name, input=TEXTS)  # this asks for base64
        answer = raw.parse()
        expect_equal(vectors(answer), library)
        assert (answer.model, answer.usage.prompt_tokens) == (name, sum(want["tokens"]))
        assert raw.headers["salver-truncated"] == "1"

    create = client.embeddings.create
    floats = vectors(create(model=name, input=TEXTS, encoding_format="float", user="u1"))
    np.testing.assert_allclose(floats, vectors(answer), atol=1e-6)
    expect_equal(vectors(create(model=name, input=TEXTS, dimensions=64)), library[:, :64])

    with ThreadPoolExecutor(16) as pool:
        singles = list(pool.map(lambda text: create(model=name, input=text), TEXTS * 4))
    np.testing.assert_allclose(np.concatenate([vectors(x) for x in singles]), np.tile(floats, (4, 1)), atol=1e-5)
    assert [x.usage.total_tokens for x in singles] == want["tokens"] * 4

    v1 = http.post(f"/v1/models/{name}:predict", json={"instances": TEXTS}).raise_for_status()
    np.testing.assert_allclose(v1.json()["predictions"], floats, atol=1e-5)
    tensor = {"name": "input", "datatype": "BYTES", "shape": [len(TEXTS)], "data": TEXTS}
    (output,) = http.post(f"/v2/models/{name}/infer", json={"inputs": [tensor]}).json()["outputs"]
    np.testing.assert_allclose(np.reshape(output["data"], output["shape"]), floats, atol=1e-5)

    expect_equal(vectors(create(model=name, input=LONG * 100)), library[[TEXTS.index(LONG)]])
    assert refused(openai.NotFoundError, create, model="other", input="a").code == "model_not_found"
    for param, options in [
        ("dimensions", {"input": "a", "dimensions": 385}),
        ("input", {"input": [[101, 102]]}),
        ("input", {"input": []}),
        ("task", {"input": "a", "extra_body": {"task": "query"}}),
        (None, {"input": " " * 250_000 + "a"}),
    ]:
        assert refused(openai.BadRequestError, create, model=name, **options).param == param
    assert "gguf" in refused(openai.NotFoundError, client.chat.completions.create, model=name, messages=[]).message
    wrong = http.post("/v1/rerank", json={"model": name, "query": "a", "documents": ["b"]})
    assert wrong.status_code == 400 and "cross-encoder" in wrong.json()["error"]["message"]
    if given:
        stranger = openai.OpenAI(base_url=url + "/v1", api_key="wrong").embeddings.create
        assert refused(openai.AuthenticationError, stranger, model=name, input="a").code == "invalid_api_key"


def rerank():
    order = np.argsort(want["scores"])[::-1].tolist()
    for client in (cohere.Client(key, base_url=url), cohere.ClientV2(key, base_url=url)):
        results = client.rerank(model=name, query=QUERY, documents=DOCUMENTS, top_n=3).results
        assert [x.index for x in results] == order[:3]
        np.testing.assert_allclose([x.relevance_score for x in results], np.take(want["scores"], order[:3]), atol=1e-4)
    jina = {"model": name, "query": QUERY, "documents": [{"text": text} for text in DOCUMENTS]}
    answer = http.post("/openai/v1/rerank", json=jina).raise_for_status().json()
    assert [x["document"]["text"] for x in answer["results"]] == [DOCUMENTS[i] for i in order]
    assert answer["usage"]["total_tokens"] == want["pair_tokens"]
    v1 = http.post(f"/v1/models/{name}:predict", json={"instances": [[QUERY, text] for text in DOCUMENTS]})
    np.testing.assert_allclose(v1.json()["predictions"], want["scores"], atol=1e-4)


{"embed": embed, "rerank": rerank}[task]()
