"""Words reach the plant's own by sound, by short form and by translation, and never by accident."""

import pytest

from local_tools.answer import Status
from tests.local_tools.tables.questions.works import Worker
from tests.local_tools.tables.shelving import Plant

ENGLISH = {
    "Firing log.csv": """
Date|Where|Product|Output|Rejects|Crtns|Peak Temp (°F)
2026-06-01|Kiln A|Strawberry bowl|100|0|11|1900
2026-06-02|Kiln B|Teapot|200|4|23|2100
2026-06-03|Kiln A|Teapot|400|0|47|2300
2026-06-04|Kiln B|Strawberry bowl|800|7|95|1950
""",
    "Stoppages.csv": """
Date|Line|Reason|Downtime (min)
2026-06-01|Line 1|Die change|10
2026-06-02|Line 2|Broken pallet|20
2026-06-03|Line 1|Carton jam|40
2026-06-04|Line 2|Die change|80
2026-06-05|Line 2|Broken pallet|160
""",
    "Glaze lab.csv": """
Date|Tank|Actual (μm)|SRT|Opac. %
2026-06-01|Tank 1|30|5|61
2026-06-02|Tank 2|50|9|63
2026-06-03|Tank 1|70|13|68
""",
    "Weigh tickets.csv": """
Date|Ticket|Supplier|State|Gross (t)|Tare (t)
2026-06-01|W501|Hilltop Quarries|TN|30|10
2026-06-02|W502|Marsh Minerals|GA|35|11
2026-06-03|W503|Hilltop Quarries|TN|41|12
""",
    "Assets.csv": """
Machine|Area|Power (kW)
CD-01|Yard|5
CD-02|Yard|6
MX-01|Shed|7
MX-02|Shed|8
""",
}
CHINESE = {
    "硫化日报.csv": """
日期|拉别|产品|产量|签收数
2026-06-01|A拉|内胎|100|90
2026-06-02|B拉|跑步带|200|170
2026-06-03|A拉|雨靴|400|330
2026-06-04|B拉|内胎|800|650
""",
    "索赔登记.csv": """
日期|用户单位|型号|索赔金额(元)
2026-06-01|江北农机|3050|10
2026-06-02|河西车厂|3060|20
2026-06-03|江北农机|3050|40
""",
}


@pytest.fixture(scope="module")
def plants(tmp_path_factory):
    made = {"en": Plant(tmp_path_factory.mktemp("en")), "zh": Plant(tmp_path_factory.mktemp("zh"))}
    for plant, files in zip(made.values(), (ENGLISH, CHINESE), strict=True):
        for name, drawing in files.items():
            plant.add(name, drawing.strip().replace("|", ",").encode())
    yield made
    for plant in made.values():
        plant.library.close()


def confirmed(plant, question):
    """The answer's rows, after saying yes if the one reading is a guess that is put to the worker first."""
    worker = Worker(plant)
    answer = worker.ask(question)
    assert answer, question
    if answer.status is Status.CLARIFY and len(answer.choices) == 1:
        answer = worker.answer(answer.choices[0].ask)
    assert answer.status is Status.ANSWERED, answer.text
    return answer.table.rows


@pytest.mark.parametrize(
    ("sheets", "question", "figure"),
    [
        pytest.param("en", "total cartons in June", 176, id="a header's consonants"),
        pytest.param("en", "average opacimetry in June", 64, id="a header cut short"),
        pytest.param("en", "average slip release time in June", 9, id="a header's initials"),
        pytest.param("en", "output of straws in June", 900, id="a value cut short"),
        pytest.param("en", "L2 downtime in June", 260, id="an initial and a number"),
        pytest.param("en", "gross tonnes from Tennessee in June", 71, id="a state's code"),
        pytest.param("en", "dye change downtime in June", 90, id="a homophone in a name"),
        pytest.param("en", "broken pal it downtime in June", 180, id="a word heard as two"),
        pytest.param("en", "kiln bee output in June", 1000, id="a letter's name"),
        pytest.param("zh", "6月逼拉的产量", 1000, id="a letter's name in Chinese"),
        pytest.param("en", "average thickness in June", 50, id="what a unit measures"),
        pytest.param("en", "how many trucks in June", 3, id="what rows are called"),
        pytest.param("en", "6月茶壶的产量", 600, id="into English"),
        pytest.param("zh", "output of rain boots in June", 400, id="into Chinese"),
        pytest.param("zh", "6月签了多少", 1240, id="one character of a header"),
        pytest.param("zh", "6月内胎产量", 900, id="a name after a period"),
        pytest.param("zh", "6月内的产量", 1500, id="a period's own last character"),
        pytest.param("zh", "三零五零六月的索赔金额", 50, id="a code before a month"),
        pytest.param("zh", "6月江北农机的索赔金额", 50, id="a firm under 单位"),
        pytest.param("en", "kiln A output in June", 500, id="a letter that is also a word"),
        pytest.param("en", "how many stoppages over an hour and a half in June", 1, id="a half after its unit"),
        pytest.param("en", "how many times was peak temp over 2000 degrees in June", 2, id="the plant's degrees"),
    ],
)
def test_a_word_reaches_the_plants_own(plants, sheets, question, figure):
    assert confirmed(plants[sheets], question)[0][-1] == pytest.approx(figure)


def test_the_word_that_all_values_share_names_their_column(plants):
    rows = confirmed(plants["en"], "June output by kiln")
    assert sorted(map(tuple, rows)) == [("Kiln A", 500), ("Kiln B", 1000)]


def test_a_homophone_may_be_a_question_word(plants):
    assert confirmed(plants["en"], "witch line had the most downtime in June")[0][0] == "Line 2"


@pytest.mark.parametrize(
    ("sheets", "question"),
    [
        pytest.param("en", "gross tonnes from quarries in June", id="a firm's trade is not its name"),
        pytest.param("en", "gross tonnes from Harsh in June", id="a real word is no slip"),
        pytest.param("en", "gross tonnes from Texas in June", id="another state"),
        pytest.param("en", "power of machine 2", id="one number in two series"),
        pytest.param("en", "average width in June", id="a reading that microns are not for"),
        pytest.param("en", "6月茶杯的产量", id="a translation that is not there"),
        pytest.param("zh", "6月签约客户的产量", id="a character inside another word"),
    ],
)
def test_a_word_is_not_bent_to_fit(plants, sheets, question):
    assert Worker(plants[sheets]).declines(question)


def test_no_keeps_its_negation(plants):
    assert confirmed(plants["en"], "how many records had no rejects on Kiln A in June")[0][-1] == 2


def test_a_verb_is_not_the_product_named_after_it(plants):
    rows = confirmed(plants["zh"], "B拉6月4日跑的哪个产品")
    assert [row[-1] for row in rows] == ["内胎"]
