import base64

import docx
import pymupdf
import pytest
from docx.oxml import parse_xml
from pptx import Presentation

from local_tools.documents.content import Kind
from local_tools.library.library import Library
from local_tools.library.shelf import Unreadable
from tests.local_tools.documents.making import CSS, ask, pdf, read, ruled, texts

W = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'


def test_columns_are_read_one_after_the_other(tmp_path):
    def columns(page):
        for left, name in ((56, "mixer"), (305, "sifter")):
            prose = f"The {name} runs for a while before the first batch goes in and must be watched. " * 4
            page.insert_htmlbox((left, 90, left + 235, 700), f"<h2>About the {name}</h2><p>{prose}</p>", css=CSS)

    passages = read(pdf(tmp_path / "a.pdf", columns)).passages
    assert [passage.headings[-1] for passage in passages if "sifter" in passage.text][-1] == "About the sifter"
    assert not any("mixer" in passage.text and "sifter" in passage.text for passage in passages)


def test_running_headers_and_contents_pages_are_left_out(tmp_path):
    contents = "".join(f"<p>Topic number {n} {'.' * 40} {n + 1}</p>" for n in range(1, 6))
    pages = [f"<h2>Chapter on {name}</h2><p>Keep the {name} dry.</p>" for name in ("belts", "cams", "fans", "pins")]
    content = read(pdf(tmp_path / "a.pdf", contents, *pages, header="Acme service book"))
    assert [passage.text for passage in content.passages[:2]] == ["Chapter on belts", "Keep the belts dry."]
    assert [passage.page for passage in content.passages] == [2, 2, 3, 3, 4, 4, 5, 5]


def test_a_table_keeps_its_header_over_a_page_and_its_merged_cells(tmp_path):
    first = ruled([("Symptom", "Cause", "Remedy"), ("Slips", "Oil on belt", "Wipe it"), (None, "Slack", "Tension it")])
    second = ruled([("Squeals", "Dry bearing", "Grease it"), ("Stalls", "Jam", "Clear it")], bold_first=False)
    assert texts(pdf(tmp_path / "a.pdf", first, second))[1:3] == [
        "Symptom: Slips | Cause: Slack | Remedy: Tension it",
        "Symptom: Squeals | Cause: Dry bearing | Remedy: Grease it",
    ]


def test_a_table_printed_twice_across_is_one_table(tmp_path):
    rows = [("Size", "Torque") * 2, ("M6", "9", "M10", "45"), ("M8", "22", "M12", "77")]
    assert "Size: M10 | Torque: 45" in texts(pdf(tmp_path / "a.pdf", ruled(rows)))


def test_a_second_table_does_not_take_the_header_of_the_first(tmp_path):
    def both(page):
        ruled([("Item", "KA-1", "KA-2"), ("Mass", "4", "5"), ("Bore", "7", "8")])(page)
        ruled([("Item", "KB-1", "KB-2"), ("Mass", "40", "50"), ("Bore", "70", "80")], top=198)(page)

    assert "Item: Mass | KB-1: 40 | KB-2: 50" in texts(pdf(tmp_path / "a.pdf", both))


def test_a_footnote_mark_does_not_become_a_digit(tmp_path):
    assert (
        "452"
        not in texts(pdf(tmp_path / "a.pdf", "<p>The limit is 45<sup style='font-size:7px'>2</sup> in all.</p>"))[0]
    )


def test_word_reads_with_its_numbering_and_its_tracked_changes_accepted(tmp_path):
    document = docx.Document()
    document.add_heading("Fitting", 1)
    document.add_paragraph("Seat the ring.", style="List Number")
    step = document.add_paragraph("Tighten to ", style="List Number")
    step._p.append(parse_xml(f"<w:del {W}><w:r><w:delText>30</w:delText></w:r></w:del>"))
    step._p.append(parse_xml(f"<w:ins {W}><w:r><w:t>36</w:t></w:r></w:ins>"))
    step.add_run(" or 50").font.strike = True
    table = document.add_table(3, 2)
    for row, values in zip(table.rows, [("Part", "Size"), ("Old ring", "10"), ("Ring", "12")], strict=True):
        row.cells[0].text, row.cells[1].text = values
    table.rows[1]._tr.insert(0, parse_xml(f"<w:trPr {W}><w:del/></w:trPr>"))
    document.save(tmp_path / "a.docx")
    assert texts(tmp_path / "a.docx") == ["Fitting", "1. Seat the ring.", "2. Tighten to 36", "Part: Ring | Size: 12"]


def test_slides_are_pages(tmp_path):
    deck = Presentation()
    for title, body in (("Induction", "Welcome."), ("Ear defenders", "Wear them in the press shop.")):
        slide = deck.slides.add_slide(deck.slide_layouts[1])
        slide.shapes.title.text, slide.placeholders[1].text = title, body
    deck.save(tmp_path / "a.pptx")
    last = read(tmp_path / "a.pptx").passages[-1]
    assert (last.page, last.headings[-1], last.text) == (2, "Ear defenders", "Wear them in the press shop.")


def test_html_gives_what_a_browser_shows(tmp_path):
    (tmp_path / "a.html").write_text(
        "<nav>Home</nav><script>x()</script><h1>Seals</h1><ol start=3><li>Set <del>4</del> <b>5</b> bar</li></ol>"
        "<table><tr><th>Seal<th>Life<tr><td rowspan=2>Lip<td>1 year<tr><td>2 years</table>"
    )
    assert texts(tmp_path / "a.html") == [
        "Seals",
        "3. Set 5 bar",
        "Seal: Lip | Life: 1 year",
        "Seal: Lip | Life: 2 years",
    ]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gb18030"])
def test_text_reads_alike_in_any_usual_encoding(tmp_path, encoding):
    (tmp_path / "a.txt").write_bytes(
        "冷却塔操作规程\r\n\r\n一、开机\r\n1. 打开进水阀。\r\n警告：不得空转。\r\n".encode(encoding)
    )
    passages = read(tmp_path / "a.txt").passages
    assert [passage.kind for passage in passages] == [Kind.HEADING, Kind.HEADING, Kind.STEP, Kind.WARNING]
    assert passages[2].headings == ("冷却塔操作规程", "一、开机")


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("press v2.1", "# Press", {"revision": "2.1"}),
        ("a", "# 规程\n\n版本：B\n\n生效日期：2026年3月5日", {"revision": "B", "effective": "2026-03-05"}),
        ("a", "# Rules\n\nEffective 03/04/2026", {"effective": "2026-04-03"}),
        ("a", "# Rules\n\nStatus: Draft", {"draft": True}),
        ("Forced draft fan", "# Forced draft fan", {"draft": False}),
        ("规程（作废）", "# 规程", {"withdrawn": True}),
    ],
)
def test_a_document_says_which_revision_it_is(tmp_path, name, text, expected):
    (tmp_path / f"{name}.md").write_text(text, encoding="utf-8")
    assert read(tmp_path / f"{name}.md").identity.model_dump(include=set(expected)) == expected


def test_locked_and_empty_files_are_refused_with_their_reason(tmp_path):
    with pymupdf.open(pdf(tmp_path / "a.pdf", "<p>Secret</p>")) as document:
        document.save(tmp_path / "locked.pdf", encryption=pymupdf.PDF_ENCRYPT_AES_256, user_pw="x", owner_pw="y")
    (tmp_path / "blank.md").write_text("\n\n")
    for name, reason in (("locked.pdf", "encrypted"), ("blank.md", "empty")):
        with pytest.raises(Unreadable) as refusal:
            read(tmp_path / name)
        assert refusal.value.reason == reason


def test_a_crooked_photo_is_read_by_ocr_and_answers_with_its_crop(tmp_path, no_models):
    def sheet(page):
        page.insert_htmlbox((56, 60, 540, 115), "<h1>LK-7 冷干机参数</h1>", css=CSS)
        ruled([("Item", "Value"), ("Inlet pressure", "4.5 bar"), ("Weight", "63 kg")])(page)

    with pymupdf.open(pdf(tmp_path / "clean.pdf", sheet)) as document:
        document[0].get_pixmap(matrix=pymupdf.Matrix(3, 3).prerotate(1.5), clip=(30, 30, 400, 240)).save(
            tmp_path / "IMG_1.png"
        )
    with Library(tmp_path / "home", no_models) as library:
        library.add([tmp_path / "IMG_1.png"])
        answer = ask(library, "LK-7 inlet pressure")
    assert answer.figure.replace(" ", "") == "4.5bar"
    assert "scan" in answer.notes[0]
    assert pymupdf.Pixmap(base64.b64decode(answer.crop)).width > 200


@pytest.mark.parametrize(
    ("broken", "elsewhere", "expected"),
    [
        ("fault-\nreset", "", "fault-reset"),
        ("fault-\nreset", "A fault stops the lubri-\ncation. Reset the lubrication.", "fault-reset"),
        ("lubri-\ncation", "Check the lubrication.", "lubrication"),
        ("de-\nenergised", "Keep it de-energised during lubri-\ncation. See lubrication.", "de-energised"),
        ("Ad-\nditional", "A fault stops the lubri-\ncation. Reset the lubrication.", "Additional"),
    ],
)
def test_a_hyphen_at_a_lines_end_is_judged_by_the_rest_of_the_document(tmp_path, broken, elsewhere, expected):
    (tmp_path / "a.md").write_text(f"Use the {broken} input.\n\n{elsewhere}", encoding="utf-8")
    assert texts(tmp_path / "a.md")[0] == f"Use the {expected} input."


def test_a_word_file_named_as_a_pdf_is_not_read_as_one(tmp_path):
    document = docx.Document()
    document.add_paragraph("Grease the bearings every week.")
    document.save(tmp_path / "a.pdf")
    with pytest.raises(Unreadable, match="damaged"):
        read(tmp_path / "a.pdf")


def test_html_needs_no_body_tag(tmp_path):
    (tmp_path / "a.html").write_text("<title>Mixer</title><section><p>Keep it dry.</p></section>", encoding="utf-8")
    assert texts(tmp_path / "a.html") == ["Keep it dry."]
