"""Errors on human speech beside stock faster-whisper with the same model, and questions heard in noise.

Both are told the language. Linehand has a plant's vocabulary loaded, which can only mislead it here.
"""

import argparse
import json
import re
import tempfile
from datetime import datetime
from pathlib import Path

from faster_whisper import WhisperModel
from rapidfuzz.distance import Levenshtein

from desktop_app.sample import write_sample
from desktop_app.voice.reading_out import read_out
from desktop_app.voice.voice import Voice
from local_tools.context import ToolContext
from local_tools.language.normalise import fold
from local_tools.language.plant_calendar import PlantCalendar
from local_tools.library.library import Library
from models.loader import Models
from tests.bench.support import report

SAME = str.maketrans("幺两〇", "一二零")
LISTENING = (None, "en", "zh")  # each language setting


def tokens(text, language):
    """Words or characters. The references spell Mandarin numbers out."""
    if language == "zh":
        text = re.sub(r"(?<=\d)[-, ]+(?=\d)", "", text)
        return re.findall(r"\w", fold(read_out(text, "zh")).translate(SAME))
    return re.findall(r"[\w']+", fold(text))


def errors(clips, heard, language):
    pairs = [(tokens(clip["text"], language), tokens(heard[clip["audio"]], language)) for clip in clips]
    return 100 * sum(Levenshtein.distance(*pair) for pair in pairs) / sum(len(said) for said, _ in pairs)


def stock_transcripts(models, folder, clips, cache):
    if cache and cache.exists():
        return json.loads(cache.read_text(encoding="utf-8"))
    stock = WhisperModel(str(models.store.path(models.manifest("hearing"))), device="cpu", compute_type="int8")
    heard = {
        clip["audio"]: "".join(s.text for s in stock.transcribe(str(folder / clip["audio"]), clip["language"])[0])
        for clip in clips
    }
    if cache:
        cache.write_text(json.dumps(heard), encoding="utf-8")
    return heard


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--shared", type=Path, required=True)
    parser.add_argument("--stock-cache", type=Path, help="keeps the stock transcripts between runs")
    parser.add_argument("-v", "--verbose", action="store_true")
    options = parser.parse_args()
    folder, models, now = options.shared / "public" / "speech", Models(), datetime.now()
    clips = [json.loads(line) for line in (folder / "transcripts.jsonl").read_text(encoding="utf-8").splitlines()]
    stock = stock_transcripts(models, folder, clips, options.stock_cache)
    with tempfile.TemporaryDirectory() as scratch, Library(Path(scratch, "home"), models) as library:
        write_sample(Path(scratch, "plant"), now.date())
        library.add(list(Path(scratch, "plant").rglob("*.xlsx")))
        voice, ctx = Voice(models), ToolContext(library, models, PlantCalendar(), now, "en")
        ours = {clip["audio"]: voice.hear_file(folder / clip["audio"], ctx, clip["language"]).text for clip in clips}
        noises = [voice.hear_file(path, ctx, said).text for path in (folder / "noise").iterdir() for said in LISTENING]
    for clip in clips if options.verbose else ():
        print(clip["text"], ours[clip["audio"]], stock[clip["audio"]], sep="\n  ")
    for language, unit in (("en", "word"), ("zh", "character")):
        spoken = [clip for clip in clips if clip["language"] == language]
        report(f"{language} {unit} errors", errors(spoken, ours, language), "%")
        report(f"{language} {unit} errors, stock", errors(spoken, stock, language), "%")
    report("questions heard in noise", f"{sum(map(bool, noises))} of {len(noises)} {[*filter(None, noises)] or ''}")


if __name__ == "__main__":
    main()
