"""The text in which a GM writes an effect."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gritkeeper.domain.effects.modifiers import EffectError
from gritkeeper.domain.effects.text import parse_condition_text, parse_details, parse_modifiers, read_condition_text
from gritkeeper.rulesets import built_in_rulesets


@pytest.mark.parametrize(
    ("text", "head", "details"),
    [
        ("Hardlight: DR +2, 2 rounds", "Hardlight", "DR +2, 2 rounds"),
        ("Slowed 1 turn", "Slowed", "1 turn"),
        ("Hardlight, for 1 turn; dr−1", "Hardlight", "dr −1, 1 turn"),
        ("Bless: +1 to hit, +2 to AC, concentrating", "Bless", "to hit +1, AC +2, concentration"),
        ("Ward: Resistant to Fire damage, immune poison", "Ward", "resist fire, immune to poison"),
        ("Hex: vulnerable cold 25%, deflection -10%", "Hex", "vulnerable to cold 25%, deflection −10"),
        ("Burning 1d6+1, save ends", "Burning", "1d6+1 each turn, save ends"),
        ("Acid: 1d4 acid every round, DC 12 CON save ends", "Acid", "1d4 acid each turn, DC 12 CON save ends"),
        ("Mend: +2 each turn, this round, secret", "Mend", "heals 2 each turn, this round, secret"),
        ("Mend: heals 1d4, until the source falls", "Mend", "heals 1d4 each turn, until its source falls"),
        ("Bleeding 3", "Bleeding 3", ""),
        ("Cold, wet and tired", "Cold, wet and tired", ""),
    ],
)
def test_a_text_is_read_and_written_back(text, head, details):
    parsed = parse_condition_text(text)
    assert (parsed.head, parsed.details.describe()) == (head, details)
    assert parse_details(details) == parsed.details


@pytest.mark.parametrize(
    ("details", "message"),
    [
        ("glows", "“glows” is not an effect"),
        ("2 turns, 1 round", "“1 round” does not go with"),
        ("save ends, save ends", "does not go with"),
        ("0 turns", "turns must be at least 1"),
        ("DR +9999999", "must be at most 1,000,000"),
        ("1d6 fire + 2 cold each turn", "one type of damage"),
        ("1d each turn", "The effect's damage"),
        ("+5 temp each turn", "cannot give temporary health"),
        ("DR +1, " * 21, "20"),
        ("x" * 301, "too long"),
    ],
)
def test_a_mistake_is_named_and_a_statblock_keeps_the_text_as_a_reminder(details, message):
    with pytest.raises(EffectError, match=message):
        parse_details(details)
    assert read_condition_text(f"Hex: {details}").head == f"Hex: {details}"


def test_an_item_or_a_phase_takes_only_modifiers():
    with pytest.raises(EffectError, match="Only modifiers"):
        parse_modifiers("DR +1, 2 rounds")


@pytest.mark.parametrize("game", built_in_rulesets())
def test_every_stat_can_be_named_by_its_label_and_by_its_id(game):
    ruleset = built_in_rulesets()[game]
    for id_, label in ruleset.stats_model.modifier_labels().items():
        for name in (id_, label):
            assert ruleset.stats_model.describe_modifiers(f"{name} +1") == f"{label} +1"


def test_a_percentage_is_refused_in_a_game_that_halves():
    with pytest.raises(EffectError, match="leave out “30%”"):
        built_in_rulesets()["grit"].check_condition_text("Ward: resist fire 30%")


WORDS = ["DR", "+2", "-", "0", "1d6", "٣", "²", "%", ",", ":", "heals", "resist", "fire", "each turn", "rounds", "<b>"]


@given(st.lists(st.sampled_from(WORDS) | st.text(max_size=3), max_size=6).map(" ".join))
def test_any_text_is_refused_or_can_be_written_back(text):
    try:
        details = parse_details(text)
    except EffectError:
        return
    assert parse_details(details.describe()) == details
