"""The embedder and the reranker against stock sentence-transformers: speed, memory and agreement."""

import argparse
import json
import os
import random
import statistics
from pathlib import Path

import numpy as np
import pymupdf

from models.loader import Models
from models.resources import return_memory
from tests.bench.support import pss, report, timed

RERANKED = 16


def passages_and_questions(shared, count):
    suite, chance = shared / "acceptance" / "manuals", random.Random(0)
    passages = []
    for path in sorted((suite / "files").rglob("*.pdf")):
        with pymupdf.open(path) as document:
            passages += [" ".join(page.get_text().split())[: chance.randint(200, 800)] for page in document]
    cases = (suite / "cases.jsonl").read_text(encoding="utf-8").splitlines()
    return chance.sample(list(filter(None, passages)), count), [json.loads(case)["ask"] for case in cases[::3]]


def measure(who, embed, score, passages, questions):
    embed(questions[:1]), score(questions[0], passages[:1])
    vectors, seconds = timed(embed, passages)
    report(f"passages embedded, {who}", len(passages) / seconds, "a second")
    asked = [timed(embed, [question]) for question in questions]
    report(f"question embedded, {who}, p50", 1000 * statistics.median(seconds for _, seconds in asked), "ms")
    scored = [timed(score, question, passages[:RERANKED]) for question in questions[:3]]
    report(f"{RERANKED} passages reranked, {who}, p50", statistics.median(seconds for _, seconds in scored), "s")
    return np.vstack([vectors, *(vector for vector, _ in asked)]), np.concatenate([scores for scores, _ in scored])


def megabytes():
    return sum(pss(os.getpid()).values())


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--shared", type=Path, required=True)
    parser.add_argument("--passages", type=int, default=128)
    parser.add_argument("--model", help="an installed embedding model; by default, the one in use")
    options = parser.parse_args()
    texts = passages_and_questions(options.shared, options.passages)
    models = Models(prefer=(options.model,) if options.model else ())
    report("models", f"{models.manifest('embedding').name}, {models.manifest('reranking').name}")
    return_memory()
    before = megabytes()
    vectors, scores = measure("Linehand", models.embedder().embed, models.reranker().score, *texts)
    report("memory, Linehand", megabytes() - before, "MB")
    models.unload("embedding"), models.unload("reranking")
    report("memory left after unloading", megabytes() - before, "MB")

    from sentence_transformers import CrossEncoder, SentenceTransformer

    embedder = SentenceTransformer(str(models.store.path(models.manifest("embedding"))), device="cpu")
    reranker = CrossEncoder(str(models.store.path(models.manifest("reranking"))), device="cpu")
    stock_vectors, stock_scores = measure(
        "stock",
        lambda texts: embedder.encode(texts, normalize_embeddings=True),
        lambda question, texts: reranker.predict([(question, text) for text in texts]),
        *texts,
    )
    report("memory, stock", megabytes() - before, "MB")
    cosines = (vectors * stock_vectors).sum(axis=1) / np.linalg.norm(stock_vectors, axis=1)
    report("cosine with the stock vectors, mean", float(cosines.mean()))
    report("cosine with the stock vectors, least", float(cosines.min()))
    report("reranking score against stock, greatest difference", float(abs(scores - stock_scores).max()))


if __name__ == "__main__":
    main()
