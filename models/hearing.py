"""Speech to text with Whisper, in a window sized to the utterance, and the detection of speech."""

from __future__ import annotations

import json
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from faster_whisper.feature_extractor import FeatureExtractor
from faster_whisper.vad import get_vad_model
from numpy.typing import NDArray
from tokenizers import Tokenizer

from models.resources import return_freed_pages
from models.whisper import network
from models.whisper.decoding import BeamSearch, Tokens, Tree, log_shares, score
from models.whisper.weights import Floats, Weights

Samples = NDArray[np.float32]

RATE = 16_000
FRAME = 512  # the samples that the detector judges at a time
_FRAME_CONTEXT = 64
_HOP = 160

# Whisper was trained on 30 s windows. It tolerates shorter ones as long as some silence follows the speech.
_SHORTEST_WINDOW, _TRAILING_SILENCE, _LONGEST_WINDOW = 8, 3, 30
_TOKENS_A_SECOND = 9
_MOST_HINT_TOKENS = 96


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
        self.weights = Weights(folder / "model.bin")
        self.decoder = network.decoder(self.weights)
        return_freed_pages()
        self._encoder = network.encoder(self.weights)
        self.tokenizer = Tokenizer.from_str((folder / "tokenizer.json").read_text(encoding="utf-8"))
        self.tokenizer.encode_special_tokens = True  # a name that spells a control token stays text
        self._spectrogram = FeatureExtractor(feature_size=self.weights.shape("encoder/conv1/weight")[1])
        self.end = self.control("<|endoftext|>")
        banned = json.loads((folder / "config.json").read_text(encoding="utf-8"))["suppress_ids"]
        self.banned = np.array([token for token in banned if 0 <= token < self.end], np.int64)

    def hear(self, samples: Samples, go_on: Callable[[], object] = lambda: None) -> Utterance:
        """Encode up to 30 s of speech once, for any number of transcriptions and scores.

        `go_on` is called between their steps, and may raise to abandon them.
        """
        seconds = len(samples) / RATE
        window = min(max(math.ceil(seconds + _TRAILING_SILENCE), _SHORTEST_WINDOW), _LONGEST_WINDOW) * RATE
        spectrogram = self._spectrogram(np.pad(samples, (0, window - len(samples))))[None, :, : window // _HOP]
        places = self.weights.floats("encoder/position_encodings/encodings", range(window // _HOP // 2))
        return Utterance(self, self._encoder.run(None, {"spectrogram": spectrogram, "places": places}), seconds, go_on)

    def tokens(self, text: str) -> Tokens:
        return tuple(self.tokenizer.encode(text, add_special_tokens=False).ids)

    def control(self, *names: str) -> int:
        """The token with any of these names, which differ between releases of Whisper."""
        for token in filter(None, map(self.tokenizer.token_to_id, names)):
            return int(token)
        raise ValueError(f"the recogniser has no token {names[0]}")

    def start(self, hint: str = "") -> Tokens:
        """The hint, as if it had been said earlier, and the token that starts a transcript."""
        earlier = (self.control("<|startofprev|>"), *self.tokens(" " + hint)[-_MOST_HINT_TOKENS:]) if hint else ()
        return (*earlier, self.control("<|startoftranscript|>"))

    def task(self, language: str) -> Tokens:
        return tuple(map(self.control, (f"<|{language}|>", "<|transcribe|>", "<|notimestamps|>")))


@dataclass(frozen=True)
class Utterance:
    recogniser: Recogniser
    sound: Sequence[Floats]
    seconds: float
    go_on: Callable[[], object]

    def odds_of(self, languages: Sequence[str]) -> list[float]:
        """The probability of each of these languages, given by its two-letter code, as against the others."""
        (logits,) = self._tree().logits_after([self.recogniser.start()])
        return list(np.exp(log_shares(logits[[self.recogniser.task(each)[0] for each in languages]])).tolist())

    def transcribe(self, language: str, hint: str = "", count: int = 1) -> Transcripts:
        """The `count` likeliest transcripts, leaning towards the words of `hint`."""
        recogniser, tree = self.recogniser, self._tree()
        start = recogniser.start(hint)
        opening = start + recogniser.task(language)
        at_start, first = tree.logits_after([start, opening])
        most = 8 + round(self.seconds * _TOKENS_A_SECOND)
        found = BeamSearch(recogniser.end, recogniser.banned, count, most, self.go_on).run(tree, opening, first)
        return Transcripts(
            tuple(recogniser.tokenizer.decode(text).replace("\ufffd", "").strip() for text in found),
            tuple(found.values()),
            math.exp(log_shares(at_start)[recogniser.control("<|nospeech|>", "<|nocaptions|>")]),
        )

    def score(self, texts: Sequence[str], language: str, hint: str = "") -> list[float]:
        """The log probability that the speech begins with each text, whose first word needs its space."""
        recogniser = self.recogniser
        opening = recogniser.start(hint) + recogniser.task(language)
        return score(self._tree(), opening, [recogniser.tokens(text) for text in texts], recogniser.end)

    def unheard(self) -> Utterance:
        """The same with its sound taken away, which scores a text by what Whisper expects of the language alone."""
        return replace(self, sound=[np.zeros_like(each[:, :, :1]) for each in self.sound])

    def _tree(self) -> Tree:
        self.go_on()
        return Tree(self.recogniser.decoder, self.recogniser.weights, self.sound)
