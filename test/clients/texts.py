"""The texts that the tests of text models send. Run with sentence-transformers, this prints its answers: texts.json."""

import json

LONG = " ".join(f"Order {n} left the warehouse on day {n % 28} and reached {n * 7} shops." for n in range(90))
TEXTS = [
    "The parcel arrived two days late.",
    "",
    "  \n",
    LONG,
    "Посылка пришла на два дня позже.",
    "荷物は二日遅れて届きました。",
    "وصل الطرد متأخرا بيومين",
    "Café ÅNGSTRÖM ﬁne 😀 [SEP] a\u0000b\u200b",
]
QUERY = "How late was the parcel?"
DOCUMENTS = ["Our shop opens at nine.", "The parcel arrived two days late.", "", LONG, "Посылка пришла позже."]


def answers(embedder, reranker):
    from sentence_transformers import CrossEncoder, SentenceTransformer

    model, ranker = SentenceTransformer(embedder), CrossEncoder(reranker)
    pairs = [(QUERY, document) for document in DOCUMENTS]
    return {
        "embeddings": model.encode(TEXTS).astype(float).round(5).tolist(),
        "tokens": model.preprocess(TEXTS)["attention_mask"].sum(1).tolist(),
        "scores": ranker.predict(pairs).astype(float).round(5).tolist(),
        "pair_tokens": int(ranker.preprocess(pairs)["attention_mask"].sum()),
    }


if __name__ == "__main__":
    print(json.dumps(answers("sentence-transformers/all-MiniLM-L6-v2", "cross-encoder/ms-marco-MiniLM-L6-v2")))
