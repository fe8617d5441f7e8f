"""The espeak-ng inside piper-tts, as a voice that needs no download and as a pronouncing dictionary."""

from __future__ import annotations

import ctypes
import threading
from functools import cache

from piper import espeakbridge
from piper.phonemize_espeak import ESPEAK_DATA_DIR

LOCK = threading.Lock()  # espeak-ng has one voice and one buffer for the whole process
_VOICES = {"en": "en-us", "zh": "cmn"}
_UTF8, _BY_CHARACTER = 1, 1
_Receiver = ctypes.CFUNCTYPE(ctypes.c_int, ctypes.c_void_p, ctypes.c_int, ctypes.c_void_p)


def language_of(voice: str) -> str:
    family = voice.split("-")[0]
    return next((language for language, name in _VOICES.items() if name == family), family)


@cache
def _library() -> ctypes.CDLL:
    """Piper wraps only the phonemiser, but its extension exports the whole C interface."""
    espeakbridge.initialize(str(ESPEAK_DATA_DIR))
    return ctypes.CDLL(espeakbridge.__file__)


def phonemes(text: str, language: str) -> str:
    """The text in the International Phonetic Alphabet."""
    with LOCK:
        _choose(language)
        return " ".join(clause for clause, _, _ in espeakbridge.get_phonemes(text))


def synthesise(text: str, language: str) -> tuple[bytes, int]:
    """Mono 16-bit samples, and their rate."""
    pcm = bytearray()

    def receive(samples: int | None, count: int, _events: int | None) -> int:
        if samples:
            pcm.extend(ctypes.string_at(samples, 2 * count))
        return 0

    encoded, receiver = text.encode(errors="ignore"), _Receiver(receive)
    with LOCK:
        library = _choose(language)
        library.espeak_SetSynthCallback(receiver)
        library.espeak_Synth(encoded, ctypes.c_size_t(len(encoded) + 1), 0, _BY_CHARACTER, 0, _UTF8, None, None)
        return bytes(pcm), library.espeak_ng_GetSampleRate()


class _Voice(ctypes.Structure):
    _fields_ = (("name", ctypes.c_char_p), ("languages", ctypes.c_char_p), ("identifier", ctypes.c_char_p))


def _choose(language: str) -> ctypes.CDLL:
    """Loading a voice reads its dictionary again, so it is done only when another has been chosen since."""
    library = _library()
    library.espeak_GetCurrentVoice.restype = ctypes.POINTER(_Voice)
    current = library.espeak_GetCurrentVoice().contents.identifier or b""
    if not current.lower().endswith(_VOICES[language].encode()):
        espeakbridge.set_voice(_VOICES[language])
    return library
