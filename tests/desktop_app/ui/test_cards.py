"""How each kind of answer is laid out."""

from base64 import b64encode
from io import BytesIO

import pytest
from PIL import Image
from PySide6.QtWidgets import QApplication, QLabel, QPushButton

from desktop_app.ui.asking.summary import headline
from local_tools.answer import Chart, Choice, ResultTable, Series, Source, Status
from tests.desktop_app.ui import specimens
from tests.desktop_app.ui.hands import until

COMPARED = {
    "chart": Chart(kind="bar", title="", labels=("K7", "K8"), series=(Series(name="", values=(4.5, 3)),)),
    "table": ResultTable(columns=("Kiln", "Hours"), rows=(("K7", 4.5), ("K8", 3))),
    "sources": (Source(file="log.csv"),),
}
OFFERED = {"choices": (Choice(label="Hours", ask="a"), Choice(label="Firings", ask="b"))}


def quoted(text, **fields):
    return specimens.answered(text=f"{text}\n— kiln.pdf · page 2", sources=(Source(file="kiln.pdf", page=2),), **fields)


@pytest.mark.parametrize(
    ("text", "fields", "shown"),
    [
        ("Hours by kiln: K7 4.5; K8 3. Source: log.csv.", COMPARED, "Hours by kiln"),
        ("各窑的工时：K7 4.5；K8 3。来源：log.csv。", COMPARED, "各窑的工时"),
        ("Hours by kiln: K7, 4.5; K8, 3.", COMPARED, "Hours by kiln"),
        ("Hours: K7 4.5; K8 3. K7 is 50% higher.", COMPARED, None),
        ("工时：K7 4.5；K8 3。K7高50%。", COMPARED, None),
        ("Hours by kiln: K7 4.5; K8 3.", {}, None),
        ("Which do you mean? Hours; Firings", OFFERED, "Which do you mean?"),
        ("Which do you mean? Cost; Hours; Firings", OFFERED, None),
    ],
)
def test_a_card_leaves_out_only_what_it_shows_in_another_way(text, fields, shown):
    assert headline(specimens.answered(text=text, **fields)) == (shown or text)


def test_a_procedures_warnings_stand_out_and_its_steps_are_numbered(hands):
    answer = hands.ask("How do I replace the runout probe tip?")
    assert [warning.split(":")[0] for warning in hands.said("danger")] == ["WARNING", "CAUTION"]
    assert hands.said("step") == ["1.", "2.", "3.", "4."]
    assert set(answer.text.rpartition("—")[0].replace("▶", "").split()) <= set(hands.text().split())


def test_a_quoted_row_has_a_line_for_each_cell_and_its_figure_is_not_repeated(hands):
    hands.show(quoted("1,240 °C\n3 Firing\nGlaze: <b>Shino</b> | Peak: 1,240 °C | hold", figure="1,240 °C"))
    assert hands.said("term") == ["Glaze", "Peak"]
    assert hands.said("answer") == ["<b>Shino</b>", "1,240 °C", "hold"]


def test_a_long_card_offers_more_until_its_end(hands):
    hands.show(quoted("\n".join(f"{number}. Turn it." for number in range(1, 31))))
    hands.find(QPushButton, "More")
    for _ in range(5):
        if hands.has("More"):
            hands.tap("More")
    assert not hands.has("More") and not hands.find(QPushButton, "Copy").visibleRegion().isEmpty()


def test_a_question_with_no_answer_leads_on(hands):
    hands.show(specimens.answered("wheels to Norway", "Nothing was found.", Status.NOT_FOUND))
    hands.tap("Change the question")
    assert QApplication.focusWidget().text() == "wheels to Norway"
    hands.tap("See what you can ask")
    hands.sees("Try asking")


def test_a_value_read_from_a_scan_shows_the_scan(hands):
    Image.new("RGB", (300, 40), "red").save(png := BytesIO(), "PNG")
    hands.show(quoted("Peak 1,240 °C", crop=b64encode(png.getvalue()).decode()))
    scan = until(lambda: hands.named(QLabel, "The scan that this was read from"))
    assert scan.pixmap().toImage().pixelColor(5, 5).name() == "#ff0000"
