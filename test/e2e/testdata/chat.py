"""Stream from the service m, also while a rollout ends its pod: chat.py URL KEY."""

import subprocess
import sys
import time
from itertools import pairwise

import openai

url, key = sys.argv[1:]
client = openai.OpenAI(base_url=url + "/v1", api_key=key, max_retries=0)
question = [{"role": "user", "content": "What is the capital of France?"}]


def pods():
    listing = "{range .items[*]}{.metadata.name} {.metadata.deletionTimestamp}{'\\n'}{end}"
    lines = subprocess.check_output(["kubectl", "get", "pods", "-o", f"jsonpath={listing}"], text=True).splitlines()
    return {name: bool(deleted) for name, _, deleted in (line.partition(" ") for line in lines)}


def stream(tokens):
    return client.chat.completions.create(
        model="m", messages=question, stream=True, max_tokens=tokens, temperature=0, extra_body={"ignore_eos": True}
    )


answer = client.chat.completions.create(model="m", messages=question, max_tokens=20, temperature=0)
assert "Paris" in answer.choices[0].message.content, answer
try:
    client.with_options(api_key="wrong").chat.completions.create(model="m", messages=question)
    raise AssertionError("a wrong key was let in")
except openai.AuthenticationError:
    pass

# Tokens take milliseconds each. A proxy that buffers would deliver most of them in the same instant.
times = [time.monotonic() for _ in stream(100)]
apart = sum(later - earlier > 0.002 for earlier, later in pairwise(times))
assert apart > 50, f"only {apart} of {len(times)} chunks came by themselves"

time.sleep(1)  # see "Streams" in docs/reference/text-models.md
(old,) = pods()
tokens = min(7000, int(25 * len(times) / (times[-1] - times[0])))  # about a minute, as later tokens take longer
deleted_at, looked = None, 0.0
for count, chunk in enumerate(stream(tokens)):
    if count == 1:
        subprocess.run(["salver", "rollout", "restart", "m", "--wait=false"], check=True)
    if deleted_at is None and time.monotonic() > looked + 2:
        looked = time.monotonic()
        deleted_at = looked if pods().get(old) else None
    reason = chunk.choices[0].finish_reason
assert reason == "length", reason
outlasted = time.monotonic() - deleted_at if deleted_at else 0
print(f"{apart} of {len(times)} chunks came apart; {count} chunks, the last {outlasted:.0f} s after the pod's deletion")
assert outlasted > 15, "the stream ended too early to show anything"
assert client.with_options(max_retries=2).chat.completions.create(model="m", messages=question, max_tokens=1).choices
