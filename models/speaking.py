"""Text to speech: a Piper voice where there is one for the language, and espeak-ng otherwise."""

from __future__ import annotations

import json
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import onnxruntime
from piper import PiperConfig, PiperVoice, SynthesisConfig

from models import speaking_espeak as espeak
from models.resources import return_freed_pages
from models.sessions import session_options

_LOUDEST = 0.95 * 32767
_PAUSE_SECONDS = 0.12
# Piper varies its delivery at random. Without that, a repeated answer sounds the same.
_STEADY = SynthesisConfig(noise_scale=0.0, noise_w_scale=0.0)


@dataclass(frozen=True)
class Sound:
    pcm: bytes  # mono, 16 bits, little-endian
    rate: int


class Speaker:
    def __init__(self, voices: Iterable[Path]) -> None:
        """Of several voices for one language, the first is used."""
        self._files: dict[str, tuple[Path, PiperConfig]] = {}
        self._loaded: dict[str, PiperVoice] = {}
        for file in voices:
            settings = json.loads(Path(f"{file}.json").read_text(encoding="utf-8"))
            config = PiperConfig.from_dict(settings)
            # Other kinds of voice download a pronunciation model when they first speak.
            if config.phoneme_type == "espeak":
                self._files.setdefault(espeak.language_of(config.espeak_voice), (file, config))

    def has_voice(self, language: str) -> bool:
        return language in self._files

    def say(self, text: str, language: str) -> Sound:
        """One clause at full volume, and the pause after it."""
        if self.has_voice(language):
            voice = self._voice(language)
            with espeak.LOCK:
                sentences = voice.phonemize(text.replace("[[", " "))  # which would open raw phonemes
            parts = [voice.phoneme_ids_to_audio(voice.phonemes_to_ids(each), _STEADY) for each in sentences if each]
            samples, rate = np.concatenate([np.zeros(0), *map(np.asarray, parts)]), voice.config.sample_rate
            return_freed_pages()
        else:
            pcm, rate = espeak.synthesise(text, language)
            samples = np.frombuffer(pcm, np.int16).astype(np.float32)
        samples *= _LOUDEST / max(np.abs(samples).max(initial=0), 1e-3)
        return Sound(np.pad(samples, (0, int(_PAUSE_SECONDS * rate))).astype("<i2").tobytes(), rate)

    def _voice(self, language: str) -> PiperVoice:
        if language not in self._loaded:
            file, config = self._files[language]
            session = onnxruntime.InferenceSession(str(file), session_options(), providers=["CPUExecutionProvider"])
            self._loaded[language] = PiperVoice(session=session, config=config)
        return self._loaded[language]
