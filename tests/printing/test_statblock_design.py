"""The design of statblocks and cards: the damage stack, emphasis, and what fills a card."""

import re
import subprocess

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gritkeeper.campaign.bestiary.starters import starter_statblocks
from gritkeeper.domain.views.emphasis import emphasised_runs, without_marks
from gritkeeper.exchange.writers.markdown import write_notes
from gritkeeper.printing import printouts
from gritkeeper.printing.pages import page_size
from gritkeeper.rulesets import built_in_rulesets
from tests.campaign.boss_table import join
from tests.printing.test_statblocks import both_layouts, printout_of_all

CARD_HEIGHT, CARD_PADDING = 88 * 96 / 25.4, 11


def tagged(text):
    tags = {(False, False): "{}", (True, False): "<b>{}</>", (False, True): "<i>{}</>", (True, True): "<bi>{}</>"}
    return "".join(tags[run.bold, run.italic].format(run.text) for run in emphasised_runs(text))


def starters_printout(table, ruleset, layout, only=lambda statblock: True):
    keys = table.campaign.statblocks.add("stock", list(filter(only, starter_statblocks(ruleset))))
    return layout(table.campaign, printouts.select_stored(table.campaign, keys))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("*Hit:* 7 **fire**.", "<i>Hit:</> 7 <b>fire</>."),
        ("_Hit:_5, __or__ ***both***", "<i>Hit:</>5, <b>or</> <bi>both</>"),
        ("**bold *and italic***", "<b>bold </><bi>and italic</>"),
        ("**_Bite._** (*shield*)", "<bi>Bite.</> (<i>shield</>)"),
        ("**2*3** and *1d6 * 2*", "<b>2*3</> and <i>1d6 * 2</>"),
        ("これは**太字**です", "これは<b>太字</>です"),
    ],
)
def test_marks_in_pairs_are_emphasis(text, expected):
    assert tagged(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        "2*3*4, 2 * 3 * 4 and 2**3**4",
        "(1d6)*2 or (1d4)*(level)",
        "1d6 *2, or level*3",
        "shield*, light*\n*cast before the fight",
        "* one\n* two",
        "*opens here\nand closes here*",
        "a_long_name, and ____ or ____",
        "**never closed",
    ],
)
def test_other_asterisks_are_text(text):
    assert tagged(text) == text


@given(st.text("*_ a2:(\n", max_size=30))
def test_only_marks_are_ever_removed(text):
    assert re.sub("[*_]", "", without_marks(text)) == re.sub("[*_]", "", text)


@both_layouts
def test_only_a_traits_text_has_emphasis_in_the_pdf(table, print_pages, tmp_path, layout):
    trait = {"name": "*Sly*", "text": "It **bites** for 2*3*4, <b>twice</b>."}
    join(table, {"name": "Fox", "stats": {"hits": 4}, "traits": [trait], "notes": "**As typed**"})
    [page] = print_pages(printout_of_all(table, layout))
    assert "*Sly* It bites for 2*3*4, <b>twice</b>. NOTES **As typed**" in page.replace("</ b>", "</b>")
    command = ["pdftohtml", "-xml", "-stdout", tmp_path / "out.pdf"]
    assert "<b>bites</b>" in subprocess.run(command, capture_output=True, encoding="utf-8", check=True).stdout


def test_a_markdown_note_keeps_a_traits_emphasis(table, tmp_path):
    [fox, *_] = starter_statblocks("grit")
    fields = fox.to_json() | {"traits": [{"name": "Sly", "text": "It __bites__ for 2*3, _twice_."}]}
    keys = table.campaign.statblocks.add("fox", [fox.from_json(fields, table.campaign.rulesets)])
    list(write_notes(table.campaign, keys, tmp_path / "notes"))
    [note] = (tmp_path / "notes").glob("*.md")
    assert r"**Sly** It **bites** for 2\*3, *twice*." in note.read_text("utf-8")


def test_a_stress_character_has_its_stack_in_order_and_four_pools(table, print_pages):
    def is_ila(statblock):
        return statblock.profile.name == "Ila"

    [page] = print_pages(starters_printout(table, "stress-wounds", printouts.statblocks, is_ila))
    assert "DR 2 ▶ Stress 20 Wounds up to 5 Strain 6 DEFENCE POOLS Dodge 2d6 Parry 4d6 Block 5d6 Tank 6d6" in page


def test_a_light_card_has_boxes_for_a_group_and_a_hurt_one_has_its_own(table, print_pages):
    table.add("Rat", hits=4, grit=2, dr=[1])
    [page] = print_pages(printout_of_all(table, printouts.cards))
    assert "# Grit DR HITS 1 ○○ □ □□□□ 2 ○○ □ □□□□" in page
    table.hit("Rat", 4)
    [page] = print_pages(printout_of_all(table, printouts.cards))
    assert "DAMAGE TAKEN Grit ●● DR ■ HITS ■□□□ CONDITIONS AND NOTES" in page


@pytest.mark.usefixtures("themed_app")
@pytest.mark.parametrize("ruleset", built_in_rulesets())
def test_every_card_is_filled_and_none_overflows(table, ruleset):
    size = page_size("A4")
    margin = (size.height() - 3 * CARD_HEIGHT) / 2
    for page in starters_printout(table, ruleset, printouts.cards).pages(size):
        bottoms = {}
        for text in page.texts:
            row, top = divmod(text.position.y() - margin, CARD_HEIGHT)
            bottom = top + (text.clip or text.document.size()).height()
            assert bottom <= CARD_HEIGHT - CARD_PADDING / 2
            if not re.search(r"· \d+ of \d+$", text.document.toPlainText()):
                card = row, text.position.x()
                bottoms[card] = max(bottom, bottoms.get(card, 0))
        assert min(bottoms.values()) > 0.7 * CARD_HEIGHT


def test_no_card_ends_with_a_heading_or_parts_an_attack_from_its_notes(table, print_pages):
    for count in range(4, 12):
        attacks = [{"name": f"Claw {number}", "damage": "1", "condition": "Prone"} for number in range(count)]
        traits = [{"name": "Sly", "text": "It hides. " * 30}]
        join(table, {"name": f"Beast {chr(61 + count)}", "stats": {"hits": 4}, "attacks": attacks, "traits": traits})
    text = " ".join(print_pages(printout_of_all(table, printouts.cards)))
    before_footers = set(re.findall(r"(\S+) Beast . · 1 of", text))
    assert "Prone" in before_footers
    assert before_footers <= {"Prone", "It", "hides."}
