"""The real Whisper, beside CTranslate2 running the same file."""

import ctranslate2
import numpy as np
import pytest
from faster_whisper.feature_extractor import FeatureExtractor

from models.hearing import RATE
from models.whisper.weights import Weights
from tests.desktop_app.voice.speech import spoken

SAID = " How many loaves did the oven bake today?"
OTHERS = [" How many loaves did the oven bake to date?", " How many gloves?", " Where is the flour?"]


@pytest.fixture(scope="module")
def samples(models):
    return np.frombuffer(spoken(models, SAID), "<i2").astype(np.float32) / 32768


@pytest.fixture(scope="module")
def utterance(models, samples):
    return models.hearing().hear(samples)


def test_transcripts_and_scores_agree_with_ctranslate2(models, samples, utterance):
    stock = ctranslate2.models.Whisper(str(models.store.path(models.manifest("hearing"))), compute_type="int8")
    window = FeatureExtractor()(np.pad(samples, (0, 8 * RATE - len(samples))))[None, :, :800]
    encoded = stock.encode(ctranslate2.StorageView.from_array(np.ascontiguousarray(window)))
    recogniser = utterance.recogniser
    opening = recogniser.start() + recogniser.task("en")
    (best,) = stock.generate(encoded, [list(opening)], beam_size=4)[0].sequences_ids
    assert utterance.transcribe("en", count=4).texts[0] == recogniser.tokenizer.decode(best).strip()
    for text in (SAID, OTHERS[0]):
        (aligned,) = stock.align(encoded, list(opening[:-1]), [list(recogniser.tokens(text))], 800)
        assert utterance.score([text], "en") == pytest.approx([np.log(aligned.text_token_probs).sum()], abs=1.5)


def test_a_text_scores_the_same_whatever_is_scored_with_it(utterance):
    together = utterance.score([SAID, *OTHERS], "en")
    assert together == pytest.approx([utterance.score([text], "en")[0] for text in (SAID, *OTHERS)], abs=0.5)
    assert max(together) == together[0]


def test_without_its_sound_the_spoken_text_loses_its_lead(utterance):
    assert utterance.unheard().score([SAID], "en")[0] < utterance.score([SAID], "en")[0] - 20


def test_a_search_is_abandoned_between_its_steps(models, samples):
    steps = iter(range(3))
    with pytest.raises(StopIteration):
        models.hearing().hear(samples, lambda: next(steps)).transcribe("en")


def test_weights_saved_in_half_precision_are_rounded_to_eight_bits(tmp_path):
    matrix = np.random.default_rng(1).normal(size=(6, 8)).astype(np.float16)

    class Half(ctranslate2.specs.model_spec.ModelSpec):
        name = "WhisperSpec"

        def __init__(self):
            super().__init__()
            self.weight = matrix

    spec = Half()
    spec.validate()
    spec.save(str(tmp_path))
    rounded, steps = Weights(tmp_path / "model.bin").bytes_and_steps("weight")
    assert rounded * steps[:, None] == pytest.approx(matrix, abs=0.02)


def test_another_kind_of_file_is_refused(tmp_path):
    (tmp_path / "model.bin").write_bytes(b"not a model at all")
    with pytest.raises(ValueError, match="not a Whisper model"):
        Weights(tmp_path / "model.bin")
