"""`linehand doctor`. It loads no native library itself, so that it can report one that crashes."""

from __future__ import annotations

import sys
from collections import Counter
from pathlib import Path
from typing import Literal

import click

from desktop_app.cli.options import Options


@click.command()
@click.option(
    "--support",
    type=click.Path(dir_okay=False, writable=True, path_type=Path),
    metavar="FILE",
    help="Also write a support file, which holds no plant data.",
)
@click.option("--language", type=click.Choice(["en", "zh"]), help="Of the report. By default, the station's.")
@click.pass_obj
def doctor(options: Options, support: Path | None, language: Literal["en", "zh"] | None) -> None:
    """Check this PC and answer the sample plant's questions. Exits with 1 if there is a problem."""
    from desktop_app.doctor.checkup import check_station, station_language
    from desktop_app.doctor.finding import Verdict, say
    from desktop_app.doctor.support import support_text

    if support and not support.absolute().parent.is_dir():
        raise click.BadParameter(f"There is no folder {support.parent}.", param_hint="--support")
    language = language or station_language(options.home)
    findings = []
    try:
        for finding in check_station(options.home):
            click.echo(finding.line(language))
            findings.append(finding)
        if support:
            support.write_text(support_text(findings, options.home), encoding="utf-8")
            click.echo(say("support_written", language, path=support))
    except OSError as error:
        raise click.ClickException(str(error)) from None
    verdicts = Counter(finding.verdict for finding in findings)
    summary = "problems" if verdicts[Verdict.PROBLEM] else "well_with_notes" if verdicts[Verdict.NOTE] else "all_well"
    click.echo(say(summary, language, count=verdicts[Verdict.PROBLEM]))
    sys.exit(bool(verdicts[Verdict.PROBLEM]))
