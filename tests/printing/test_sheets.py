"""The encounter sheet, the reference and the handout."""

import pytest

from gritkeeper.domain.commands.encounter import RenameFight, WriteNotes
from gritkeeper.domain.views.player_view import Disclosure
from gritkeeper.printing import printouts
from gritkeeper.printing.pages import PAPERS
from gritkeeper.rulesets import built_in_rulesets


def test_a_sheet_has_a_box_for_each_point_blank_or_as_it_stands(table, print_pages):
    table.add("Queen", hits=12, grit=4, dr=2, initiative=17)
    table.add_in_game("stress-wounds", "Ila", side="party", vitality=1)
    table.add("Titan", hits=900, grit=0)
    table.begin()
    table.hit("Queen", 9)
    table.hit("Ila", 4)
    table.apply_condition("Queen", "Prone")
    [page] = print_pages(printouts.encounter_sheet(table.encounter, blank=False))
    for text in (
        "17 ▶ Queen",
        "Grit 4/4 ●●●●",
        "DR 1/2 ■□",
        "HITS 9/12 ■■■□□ □□□□□ □□",
        "Prone",
        "Wounds 1/2 ■□",
        "HITS 900 → ____",
    ):
        assert text in page
    assert page.index("Queen") < page.index("Ila") < page.index("Titan")
    [page] = print_pages(printouts.encounter_sheet(table.encounter, blank=True))
    assert all(text in page for text in ("Grit 4 ○○○○", "DR 2 □□", "Stress 5 □□□□□", "Wounds 2 □□"))
    assert not any(text in page for text in ("■", "●", "▶", "Prone", "17"))


@pytest.mark.parametrize("paper", PAPERS)
@pytest.mark.parametrize("ruleset", built_in_rulesets())
def test_a_reference_is_one_page_with_every_condition(table, print_pages, ruleset, paper):
    [page] = print_pages(printouts.rules_reference(table.campaign, [ruleset]), paper)
    assert f"A hit in {built_in_rulesets()[ruleset].name}".upper() in page
    assert all(kind.name in page for kind in table.campaign.rulesets[ruleset].catalogue)
    assert "(changed)" not in page


def test_a_reference_has_this_campaigns_house_rules(table, print_pages):
    table.set_house_rules("grit", clean={"damage": "past_dr", "erodes_after": ["AF", "DF"]})
    table.set_house_rules("typed-damage", cap=90)
    grit, typed = print_pages(printouts.rules_reference(table.campaign, ["grit", "typed-damage"]))
    assert "Clean Goes past DR, DR erodes after AF or DF (changed)" in grit
    assert "90 (changed)" in typed


def test_what_would_change_the_next_hit_is_on_paper(table, print_pages):
    table.add("Boss", grit=8)
    table.hit("Boss", 1, explosions=2)
    table.add_in_game("armor-thresholds", "Troll", evasion=6, light=4, heavy=7, vulnerable=["fire"])
    [page] = print_pages(printouts.encounter_sheet(table.encounter, blank=False))
    assert ("Grit 1/8 → 6" in page, "Vulnerable to fire" in page) == (True, True)
    assert (
        "Burning Ticks the amount that you set, as fire."
        in print_pages(printouts.rules_reference(table.campaign, ["typed-damage"]))[0]
    )


def test_a_reference_gives_the_threat_and_tag_tables_in_sentences(table, print_pages):
    [page] = print_pages(printouts.rules_reference(table.campaign, ["stress-wounds"]))
    assert "Threat 1 is TN 1. Threat 2 is TN 2." in page
    assert "Blunt inflicts Stunned on a Critical. Penetrating inflicts Bleeding on a Success or better." in page
    table.set_house_rules("stress-wounds", threats=[], tags=[{"tag": "cold", "tier": "partial", "condition": "Slowed"}])
    [page] = print_pages(printouts.rules_reference(table.campaign, ["stress-wounds"]))
    assert "Threat table None (changed)" in page
    assert "Cold inflicts Slowed on a Partial or better. (changed)" in page


def test_a_handout_holds_no_secrets(table, print_pages):
    table.add("Ana", side="party", hits=9, notes="Cursed")
    table.add("Strahd", hits=137, grit=6, dr=3, notes="Sunlight", attacks=[{"name": "Fangs", "damage": "1"}])
    table.add("Stalker", "Latecomer")
    table.set_placement("Strahd", alias="The count")
    table.set_placement("Stalker", hidden=True)
    table.set_placement("Latecomer", arrives=3)
    table.apply_condition("Ana", "Charmed by Strahd")
    table.do(RenameFight(name="Betrayal"))
    table.do(WriteNotes(notes="Trapdoor"))
    handout = printouts.handout(table.encounter, Disclosure())
    [page] = print_pages(handout)
    assert all(text in page for text in ("Ana", "HITS 9", "The count", "Grit 6", "DR 3", "Unhurt"))
    secrets = ["Cursed", "Charmed", "Strahd", "137", "Sunlight", "Fangs"]
    secrets += ["Stalker", "Latecomer", "Betrayal", "Trapdoor"]
    assert [secret for secret in secrets if secret in page + handout.title] == []
