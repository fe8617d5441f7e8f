"""The real embedder and reranker."""

import sys

import numpy as np
import pytest

from models.encoders.link import Link
from models.loader import Models

TEXTS = ["Change the hydraulic oil every 2000 hours.", "液压油每2000小时更换一次。", "The canteen opens at noon."]


def test_vectors_are_unit_and_cross_languages(models):
    vectors = models.embedder().embed(TEXTS)
    assert np.linalg.norm(vectors, axis=1) == pytest.approx(1, abs=1e-4)
    assert vectors[0] @ vectors[1] > vectors[0] @ vectors[2]


def test_vectors_agree_with_stock_sentence_transformers(models):
    from sentence_transformers import SentenceTransformer

    stock = SentenceTransformer(str(models.store.path(models.manifest("embedding"))), device="cpu").float()
    cosines = (stock.encode(TEXTS, normalize_embeddings=True) * models.embedder().embed(TEXTS)).sum(axis=1)
    assert cosines.min() > 0.99


def test_any_text_and_any_number_of_them(models):
    embedder = models.embedder()
    assert embedder.embed([]).shape == (0, embedder.embed(["", "\ud800", "油" * 100_000]).shape[1])
    many = embedder.embed(TEXTS * 7)
    assert (many[-3:] * many[:3]).sum(axis=1).min() > 0.995


def test_reranking_puts_the_answer_first(models):
    scores = models.reranker().score("how often is the oil changed", TEXTS[::-2])
    assert scores[1] > scores[0]
    assert len(models.reranker().score("nothing", [])) == 0


def test_unloading_drops_the_model(models):
    own = Models(models.store.folder)
    own.reranker()
    assert own.loaded("reranking") and not own.loading
    own.unload("reranking")
    assert not own.loaded("reranking")


def test_the_process_is_replaced_when_it_dies_and_ends_with_its_last_model(monkeypatch):
    script = """
import sys, types
networks = sys.modules["models.encoders.networks"] = types.ModuleType("networks")
networks.load = lambda role, folder: __import__("os")
from models.encoders.process import serve
serve()
"""
    monkeypatch.setattr("models.encoders.link._COMMAND", (sys.executable, "-c", script))
    link, model = Link(), ("embedding", "folder", 0)
    first = link.ask(model, "getpid")
    with pytest.raises(RuntimeError, match="no attribute"):
        link.ask(model, "nonesuch")
    with pytest.raises(RuntimeError, match="process ended"):
        link.ask(model, "_exit", 1)
    assert link.ask(model, "getpid") != first
    process = link._process
    link.shed()
    assert process.poll() is None
    link.release(model)
    link.shed()
    assert process.poll() is not None


def test_pieces_score_as_stock_sentence_transformers_does(tmp_path):
    import sentencepiece
    from sentence_transformers import CrossEncoder
    from transformers import XLMRobertaConfig, XLMRobertaForSequenceClassification

    from models.encoders.pieces import PieceCrossEncoder, has_pieces

    with (tmp_path / "sentencepiece.bpe.model").open("wb") as file:
        sentencepiece.SentencePieceTrainer.train(
            sentence_iterator=iter(TEXTS), model_writer=file, vocab_size=60, hard_vocab_limit=False, minloglevel=2
        )
    sizes = {"hidden_size": 16, "intermediate_size": 16, "num_hidden_layers": 1, "num_attention_heads": 2}
    config = XLMRobertaConfig(vocab_size=64, num_labels=1, initializer_range=0.5, **sizes)
    XLMRobertaForSequenceClassification(config).save_pretrained(tmp_path)
    pairs = [("the oil", text) for text in [*TEXTS, "油 ☃"]]
    assert has_pieces(tmp_path)
    stock = CrossEncoder(str(tmp_path), device="cpu").predict(pairs, activation_fn=lambda logits: logits)
    ours = PieceCrossEncoder(tmp_path)
    assert ours.predict(pairs, batch_size=3).numpy() == pytest.approx(stock, abs=1e-4)
    assert len(ours.predict([("oil " * 999, "油" * 999)], batch_size=1)) == 1
