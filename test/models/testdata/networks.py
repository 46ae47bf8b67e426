"""PyTorch files and Hugging Face folders."""

import numpy as np
import torch
import transformers
from cases import X, ask, case, described, fail, folder, infer, refuse
from huggingface_hub import hf_hub_download
from sentence_transformers import SentenceTransformer
from sentence_transformers.sentence_transformer.modules import Dense

torch.manual_seed(0)
single = torch.tensor(X, dtype=torch.float32)
net = torch.nn.Sequential(torch.nn.Linear(5, 8), torch.nn.ReLU(), torch.nn.Dropout(), torch.nn.Linear(8, 2)).eval()
torch.jit.save(torch.jit.script(net), folder("script") / "model.pt")
dynamic = ({0: torch.export.Dim("rows")},)
torch.export.save(torch.export.export(net, (single,), dynamic_shapes=dynamic), folder("export") / "model.pt2")
whole = [[1, 2, 3, 4, 5]]
for name in ("script", "export"):
    known = described(inputs=[("input", "FP32", [-1, 5])], outputs=[("predict", "FP32", [-1, 2])])
    metadata = known if name == "export" else described(inputs=[], outputs=[])
    case(
        name,
        ask(X, net(single)),
        ask(whole, net(torch.tensor(whole).float())),
        # TorchScript does not record its shapes, so nothing shows that the request is at fault.
        refuse([[1, 2]], "the model takes [-1, 5]") if name == "export" else fail([[1, 2]], "RuntimeError"),
        metadata=metadata,
    )
torch.save(net.state_dict(), folder("weights-only") / "model.pt")
case("weights-only", fails=["torch.save", "torch.export.save"])


class Pair(torch.nn.Module):
    def __init__(self):
        super().__init__()
        self.table = torch.nn.Embedding(9, 3)

    def forward(self, ids, scale):
        vectors = self.table(ids).sum(1) * scale
        return {"vectors": vectors, "best": vectors.argmax(1)}


pair, inputs = Pair(), {"ids": torch.tensor([[1, 2], [3, 8]]), "scale": torch.tensor([[2.0], [3.0]])}
torch.jit.save(torch.jit.script(pair), folder("script-named") / "model.pt")
torch.export.save(
    torch.export.export(pair, (inputs["ids"],), {"scale": inputs["scale"]}), folder("export-named") / "m.pt2"
)
for name in ("script-named", "export-named"):
    case(name, infer(dict(reversed(inputs.items())), {key: value.detach() for key, value in pair(**inputs).items()}))

texts = ["I love it", "This was a dreadful waste of a whole evening"]


def copy(name, repository, kind):
    transformers.AutoTokenizer.from_pretrained(repository).save_pretrained(folder(name))
    model = kind.from_pretrained(repository)
    model.save_pretrained(folder(name))
    return model


copy(
    "classify",
    "distilbert/distilbert-base-uncased-finetuned-sst-2-english",
    transformers.AutoModelForSequenceClassification,
)
results = transformers.pipeline("text-classification", model=str(folder("classify")))(texts)
assert [result["label"] for result in results] == ["POSITIVE", "NEGATIVE"]
high = [result["score"] for result in results]
table = [[1 - high[0], high[0]], [high[1], 1 - high[1]]]
case("classify", ask(texts, results), ask(texts, table, "predict_proba"), refuse([1], "one string for each row"))

repository = "sentence-transformers/all-MiniLM-L6-v2"
copy("embed", repository, transformers.AutoModel)
for file in ("modules.json", "1_Pooling/config.json"):
    hf_hub_download(repository, file, local_dir=folder("embed"))
features = transformers.pipeline("feature-extraction", model=str(folder("embed")))(texts)
means = np.array([np.mean(tokens[0], axis=0) for tokens in features])
case(
    "embed",
    ask(texts, means / np.linalg.norm(means, axis=1, keepdims=True)),
    metadata=described(inputs=[("input", "BYTES", [-1])], outputs=[("predict", "FP32", [-1, 384])]),
)

layers = [*SentenceTransformer(repository)][:2] + [Dense(384, 16)]
with_dense = SentenceTransformer(modules=layers, prompts={"query": "query: "}, default_prompt_name="query")
with_dense.save(str(folder("dense")))
case("dense", ask(texts, with_dense.encode(texts)))

copy("generate", "distilbert/distilgpt2", transformers.AutoModelForCausalLM)
transformers.GenerationConfig(max_new_tokens=5, do_sample=True, top_k=1).save_pretrained(folder("generate"))
generated = transformers.pipeline("text-generation", model=str(folder("generate")))(texts)
case("generate", ask(texts, [choices[0]["generated_text"] for choices in generated]))
