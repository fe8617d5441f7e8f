"""Reads a recording into the samples that a microphone would have given."""

from __future__ import annotations

from itertools import chain
from pathlib import Path

import av

from models.hearing import RATE

# Playlists and the like are left out, since they make FFmpeg open other files and addresses.
_FORMATS = "wav,w64,flac,ogg,mp3,mov,matroska,aac,aiff,asf,amr,caf"


class UnusableRecording(Exception):
    def __init__(self, reason: str) -> None:
        self.reason = reason


def read_recording(path: Path, most_bytes: int) -> bytes:
    """Mono 16-bit samples at the recogniser's rate. Decoding stops once they exceed `most_bytes`."""
    resampler, pcm = av.AudioResampler(format="s16", layout="mono", rate=RATE), bytearray()
    try:
        if not path.is_file():
            raise UnusableRecording("no_file")
        with (
            path.open("rb") as file,
            av.open(file, "r", options={"format_whitelist": _FORMATS}, metadata_errors="ignore") as container,
        ):
            for frame in chain(container.decode(audio=0), [None]):
                pcm += b"".join(piece.to_ndarray().tobytes() for piece in resampler.resample(frame))
                if len(pcm) > most_bytes:
                    break
    except (av.FFmpegError, OSError, IndexError, ValueError) as error:  # IndexError: a film without sound
        raise UnusableRecording("unreadable") from error
    return bytes(pcm)
