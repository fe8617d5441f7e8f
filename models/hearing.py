"""Speech to text with Whisper, in a window sized to the utterance, and the detection of speech."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import ctranslate2
import numpy as np
import psutil
from faster_whisper.feature_extractor import FeatureExtractor
from faster_whisper.vad import get_vad_model
from numpy.typing import NDArray
from tokenizers import Tokenizer

from models.resources import return_freed_pages

Samples = NDArray[np.float32]

RATE = 16_000
FRAME = 512  # the samples that the detector judges at a time
_FRAME_CONTEXT = 64
_HOP = 160

# Whisper was trained on 30 s windows. It tolerates shorter ones as long as some silence follows the speech.
_SHORTEST_WINDOW, _TRAILING_SILENCE, _LONGEST_WINDOW = 8, 3, 30
_TOKENS_A_SECOND = 9
_MOST_HINT_TOKENS = 96
_SCORED_TOGETHER = 2  # each text in a batch holds its own copy of the attention keys


@dataclass(frozen=True)
class Transcripts:
    texts: tuple[str, ...]  # the likeliest first
    scores: tuple[float, ...]  # their log probabilities
    no_speech: float  # the probability that nobody spoke


class SpeechDetector:
    """Silero's detector over one stream, which may arrive in pieces of any size."""

    def __init__(self) -> None:
        self._session = get_vad_model().session
        self._state = {name: np.zeros((1, 1, 128), np.float32) for name in ("h", "c")}
        self._unjudged = np.zeros(_FRAME_CONTEXT, np.float32)

    def judge(self, samples: Samples) -> list[float]:
        """The probability of speech in each frame that these samples complete."""
        waiting = self._unjudged = np.concatenate([self._unjudged, samples])
        if len(waiting) < _FRAME_CONTEXT + FRAME:
            return []
        frames = np.lib.stride_tricks.sliding_window_view(waiting, _FRAME_CONTEXT + FRAME)[::FRAME]
        self._unjudged = waiting[len(frames) * FRAME :]
        odds, self._state["h"], self._state["c"] = self._session.run(None, {"input": frames.copy(), **self._state})
        return list(odds.ravel().tolist())


class Recogniser:
    def __init__(self, folder: Path) -> None:
        threads = min(psutil.cpu_count(logical=False) or 2, 4)
        self.whisper = ctranslate2.models.Whisper(str(folder), compute_type="int8", intra_threads=max(threads, 2))
        self.tokenizer = Tokenizer.from_str((folder / "tokenizer.json").read_text(encoding="utf-8"))
        self.tokenizer.encode_special_tokens = True  # a name that spells a control token stays text
        self._spectrogram = FeatureExtractor(feature_size=self.whisper.n_mels)

    def hear(self, samples: Samples) -> Utterance:
        """Encode up to 30 s of speech once, for any number of transcriptions and scores."""
        seconds = len(samples) / RATE
        window = min(max(math.ceil(seconds + _TRAILING_SILENCE), _SHORTEST_WINDOW), _LONGEST_WINDOW) * RATE
        padded = np.pad(samples, (0, window - len(samples)))
        features = np.ascontiguousarray(self._spectrogram(padded)[None, :, : window // _HOP])
        encoded = self.whisper.encode(ctranslate2.StorageView.from_array(features))
        return Utterance(self, np.array(encoded), seconds)

    def rest(self) -> None:
        """Give back the working memory of the last recognition, which would otherwise be kept for the next."""
        ctranslate2.clear_cpu_allocator_cache()
        return_freed_pages()

    def tokens(self, text: str) -> list[int]:
        return list(self.tokenizer.encode(text, add_special_tokens=False).ids)

    def control(self, name: str) -> int:
        token = self.tokenizer.token_to_id(name)
        if token is None:
            raise ValueError(f"the recogniser has no token {name}")
        return token

    def opening(self, language: str, hint: str) -> list[int]:
        """The tokens before a transcript: the hint, as if it had been said earlier, then the task."""
        control = self.control
        earlier = [control("<|startofprev|>"), *self.tokens(" " + hint)[-_MOST_HINT_TOKENS:]] if hint else []
        return [*earlier, *map(control, ("<|startoftranscript|>", f"<|{language}|>", "<|transcribe|>"))]


@dataclass(frozen=True)
class Utterance:
    recogniser: Recogniser
    encoded: Samples
    seconds: float

    def languages(self) -> dict[str, float]:
        """The probability of each language, by its two-letter code."""
        (odds,) = self.recogniser.whisper.detect_language(ctranslate2.StorageView.from_array(self.encoded))
        return {token.strip("<|>"): share for token, share in odds}

    def transcribe(self, language: str, hint: str = "", count: int = 1) -> Transcripts:
        """The `count` likeliest transcripts, leaning towards the words of `hint`."""
        tokenizer = self.recogniser.tokenizer
        opening = [*self.recogniser.opening(language, hint), self.recogniser.control("<|notimestamps|>")]
        most = 8 + round(self.seconds * _TOKENS_A_SECOND)
        (result,) = self.recogniser.whisper.generate(
            ctranslate2.StorageView.from_array(self.encoded),
            [opening],
            beam_size=count,
            num_hypotheses=count,
            max_length=min(max(len(opening), most) + most, 448),  # at most half of it is ever generated
            return_scores=True,
            return_no_speech_prob=True,
        )
        return Transcripts(
            tuple(tokenizer.decode(ids).replace("\ufffd", "").strip() for ids in result.sequences_ids),
            tuple(mean * len(ids) for mean, ids in zip(result.scores, result.sequences_ids, strict=True)),
            result.no_speech_prob,
        )

    def score(self, texts: Sequence[str], language: str, hint: str = "") -> list[float]:
        """The log probability that the speech begins with each text, whose first word needs its space."""
        opening = self.recogniser.opening(language, hint)
        scores: list[float] = []
        for start in range(0, len(texts), _SCORED_TOGETHER):
            batch = [self.recogniser.tokens(text) for text in texts[start : start + _SCORED_TOGETHER]]
            copies = np.repeat(self.encoded, len(batch), axis=0)
            aligned = self.recogniser.whisper.align(
                ctranslate2.StorageView.from_array(copies),
                opening,
                batch,
                2 * self.encoded.shape[1],
                median_filter_width=1,
            )
            scores += [float(np.log(np.maximum(each.text_token_probs, 1e-12)).sum()) for each in aligned]
        return scores
