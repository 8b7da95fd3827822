"""Formulas that release 0.1.0 accepted, in which a word that is now reserved was a damage type."""

import shutil
from pathlib import Path

import pytest

from gritkeeper.campaign.corrections.replay import Correction, Replay
from gritkeeper.campaign.files.open import open_campaign
from gritkeeper.domain.damage.formula import format_formula
from gritkeeper.domain.damage.notation import RESERVED_WORDS, parse_formula, pierce_of
from gritkeeper.storage.migrations.v2_formulas import upgraded_formula
from tests.table import Table, integrity_faults_of

# Release 0.1.0 saved this. Its Ogre has every attack below, and Brick has DR 3 against the type "half".
FORMAT_1_FILE = Path(__file__).parent / "old_formulas/reserved-words.gritkeeper"
UPGRADED = {
    "2d20kh": "2d20kh",
    "2d6 x 2": "2d6 x 2",
    "2 damage": "2 damage",
    "8d6 half": '8d6 "half"',
    "3 and + 1d4 fire": '3 "and" + 1d4 fire',
    "1d6 or": '1d6 "or"',
    "2d6 x": '2d6 "x"',
}


@pytest.fixture
def old_table(tmp_path):
    path = Path(shutil.copy(FORMAT_1_FILE, tmp_path / "old.gritkeeper"))
    old_table = Table(open_campaign(path, tmp_path))
    yield old_table
    old_table.campaign.close()
    assert not integrity_faults_of(path)


def test_the_campaign_opens_whole(old_table):
    for profile in (old_table.statblock("Ogre").profile, old_table.fight.profiles[old_table.who("Ogre")]):
        assert {attack.name: attack.damage for attack in profile.attacks} == UPGRADED
    rules = old_table.campaign.rules
    assert (rules.initiative, rules.damage_types[-2:]) == ('1d20 "roll"', ("half", "and"))


def test_its_log_replays_as_it_was_played_and_can_be_undone(old_table):
    encounter = old_table.encounter
    before = [line.text_lines() for line in encounter.log.lines()][1:], old_table.pools("Brick")
    number, entry = next(iter(encounter.log.entries(1).items()))
    encounter.correct(Replay(encounter, Correction(number, entry.command)).run())
    assert [line.text_lines() for line in encounter.log.lines()][1 : 1 + len(before[0])] == before[0]
    assert old_table.pools("Brick") == before[1]
    while encounter.done:
        encounter.undo()
    assert not encounter.fight.profiles


def test_a_type_with_a_reserved_name_still_meets_its_armor(old_table):
    hits = (old_table.damage_command("Brick", damage) for damage in ('110 "half"', "110 fire"))
    with_armor, without = (old_table.encounter.preview(hit).fight.pools[old_table.who("Brick")].hits for hit in hits)
    assert with_armor - without == 3


@pytest.mark.parametrize("pattern", ["2d6{}", "2d6+1 {} 2", "3 {}, 1d4 fire", "+4 {}"])
def test_every_reserved_word_stays_readable(pattern):
    for word in [*RESERVED_WORDS - {"d"}, "½"]:  # format 1 refused a d with no sides
        text = pattern.format(word)
        assert parse_formula(upgraded_formula(text, ()))
        kept = upgraded_formula(text, {word})
        assert kept == text or (parse_formula(kept)[0].type, pierce_of(kept)) == (word, 0)


def test_quotes_do_not_make_a_formula_too_long():
    text = "+".join(["1 or"] * 40)
    assert format_formula(parse_formula(upgraded_formula(text, ()))) == " + ".join(['1 "or"'] * 40)
