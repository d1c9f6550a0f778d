"""Prints reference.json: what sentence-transformers makes of some made-up texts.

Usage: python reference.py > reference.json
"""

import json

from sentence_transformers import CrossEncoder, SentenceTransformer

LIMIT = 256  # tokens
STRIDE = 24  # only every so many dimensions are kept
QUESTION = "Who looks after the ferry timetable?"
TEXTS: list[tuple[str, int]] = [  # each with how often it is repeated
    ("Mara looks after the ferry timetable since June.", 1),
    ("Zoë's crème brûlée costs 5€ in İzmir; STRAßE, Ångström, nai\u0308ve.", 1),
    ("渡船の時刻表は東京で管理する。배 시간표 Привет, Ελλάδα!", 1),
    ("go test ./cmd/api/... -run='Test_X' && echo $? # C++17 <b>v1.2.3</b>", 1),
    ("tab\tline\nnull\x00soft\u00adhyphen\u200bzero\u00a0space 🙂 “quoted” — done…", 1),
    ("x", 101),
    ("", 1),
    ("The harbour office counts unreconciled tickets every night. ", 60),
]


def vectors(repository: str, texts: list[str]) -> list[list[float]]:
    model = SentenceTransformer(repository, device="cpu")
    model.max_seq_length = LIMIT
    return [[round(float(x), 5) for x in v[::STRIDE]] for v in model.encode(texts, normalize_embeddings=True)]


def main() -> None:
    texts = [text * times for text, times in TEXTS]
    reranker = CrossEncoder("cross-encoder/ms-marco-MiniLM-L6-v2", device="cpu", max_length=LIMIT)
    scores = reranker.predict([(QUESTION, text) for text in texts], activation_fn=lambda logits: logits)
    mini = vectors("sentence-transformers/all-MiniLM-L6-v2", texts)
    e5 = vectors("intfloat/e5-small-v2", texts)
    cases = [
        {
            "text": text,
            "times": times,
            "tokens": reranker.tokenizer(texts[i], add_special_tokens=False)["input_ids"][:64],
            "score": round(float(scores[i]), 4),
            "vectors": {"all-MiniLM-L6-v2": mini[i], "e5-small-v2": e5[i]},
        }
        for i, (text, times) in enumerate(TEXTS)
    ]
    head = f'"limit": {LIMIT}, "stride": {STRIDE}, "question": {json.dumps(QUESTION)}'
    print("{" + head + ', "cases": [\n' + ",\n".join(map(json.dumps, cases)) + "\n]}")


if __name__ == "__main__":
    main()
