"""A defined game in words: its formulas, the hint on the next hit, and what is printed."""

import pytest

from gritkeeper.definitions.expressions import parse_expression
from gritkeeper.definitions.reading import read_game
from gritkeeper.definitions.wording import Wording
from gritkeeper.domain.views.player_view import Disclosure
from gritkeeper.exchange.writers.markdown import write_notes
from gritkeeper.printing import printouts
from gritkeeper.printing.pages import page_size, write_pdf
from tests.games.awkward_games import CROWDED, DEPTHS, INPUTS, add_games, join, profile_in
from tests.table import pdf_pages


@pytest.mark.parametrize(
    ("formula", "words"),
    [
        ("min(def, 3) - pierce", "Def (at most 3) − pierce"),
        ("2 * max(1, def - pierce)", "2 × (Def − pierce, but at least 1)"),
        ("def - (range - 1)", "Def − (Range − 1)"),
        ("def / (2 * range)", "Def / (2 × Range)"),
        ("ceil((def + 1) / 2)", "((Def + 1) / 2) (rounded up)"),
        ("max(def, range, hp)", "the highest of Def, Range and HP"),
        ("1 + (2 if emp else 1)", "1 + (2 if the hit is marked “EMP”, or else 1)"),
        ("not (hp > 0 and is_party)", "HP is 0 or less, or it is not in the party"),
        ("hp < hp_before and not spend", "HP has dropped and “Spend a slot” is not chosen"),
        ("not 0 < hp <= hp_max", "it is false that 0 < HP ≤ maximum HP"),
    ],
)
def test_a_formula_is_put_into_words(formula, words):
    assert Wording(read_game(INPUTS)).expression(parse_expression(formula)) == words


@pytest.mark.parametrize(
    ("id_", "stats", "hint"),
    [
        ("hit-points", {"hp": 9}, ""),
        (
            "hull-and-shield",
            {"shield": 4, "plating": 3, "hull": 9},
            "It takes 8 to hurt them. 16 in one hit drops them.",
        ),
        ("structure", {"hp": 250_000}, "1000000 in one hit drops them."),
        ("flat-weaknesses", {"hp": 9, "weaknesses": "all 4"}, "5 untyped in one hit drops them."),
        ("flat-weaknesses", {"hp": 9, "immune": ["all"]}, ""),
        ("armor-slots", {"hp": 2, "major": 5, "severe": 9}, ""),  # the defender's choice decides
    ],
)
def test_the_hint_says_what_the_next_hit_must_deal(table, id_, stats, hint):
    add_games(table, id_)
    join(table, id_, "Imp", **stats)
    assert "".join(span.text for span in table.ruleset("Imp").display.next_hit_hint(table.target("Imp"))) == hint


@pytest.fixture
def printed(themed_app, tmp_path):
    def printed(printout):
        list(write_pdf(tmp_path / "out.pdf", "A4", printout.title, printout.pages(page_size("A4"))))
        return " ".join(pdf_pages(tmp_path / "out.pdf"))

    return printed


def test_counters_have_boxes_on_the_gms_paper_and_an_enemys_stay_off_the_handout(table, printed):
    add_games(table, DEPTHS)
    join(table, "depths", "Imp", hp=5)
    table.hit("Imp", 5)
    scene, selection = table.encounter, printouts.select_combatants(table.encounter, table.fight.lineup)
    for printout in (printouts.encounter_sheet(scene, False), printouts.cards(table.campaign, selection)):
        assert "Heat ■□□□□ □ Ammo □□□□" in printed(printout).replace(" · ", " ")
    assert "Heat □□□□□ □" in printed(printouts.encounter_sheet(scene, blank=True))
    assert "Heat" not in printed(printouts.handout(scene, Disclosure("numbers")))


def test_the_reference_of_forty_rules_has_them_all_with_plain_labels(table, printed):
    add_games(table, CROWDED)
    text = printed(printouts.rules_reference(table.campaign, ["crowded"]))
    assert all(f"Rule {n} After a hit, if the damage dealt is above {n * 9}: <b>Bold</b> &" in text for n in range(40))


def test_a_note_in_markdown_has_the_stats_the_counters_and_escaped_labels(table, tmp_path):
    add_games(table, CROWDED)
    table.add_statblocks(profile_in(table, "crowded", "Heap", hp=5))
    list(write_notes(table.campaign, [table.key("Heap")], tmp_path / "notes"))
    note = (tmp_path / "notes" / "Heap.md").read_text("utf-8")
    assert "<b>" not in note
    assert "**Number 25** 25" in note
    assert "label** 0 of 30 → " in note
