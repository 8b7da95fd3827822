"""The bestiary and the sample party that come with each ruleset."""

import json
import re
from typing import get_args

import pytest

from gritkeeper.bundled import resource
from gritkeeper.campaign.default_rules import completed
from gritkeeper.domain.damage.notation import parse
from gritkeeper.domain.statblock import Statblock
from gritkeeper.domain.values import Value, form_field_of
from gritkeeper.exchange.readers.documents import FORMAT, VERSION
from gritkeeper.rulesets import built_in_rulesets, rulesets_under

RANKS = {"mook", "regular", "elite", "boss"}

pytestmark = pytest.mark.parametrize("ruleset", list(built_in_rulesets()))


def bundled(ruleset, name):
    return json.loads(resource("rulesets", ruleset, name).read_bytes())


def starters(ruleset):
    return [
        Statblock.from_json(each, built_in_rulesets()).profile
        for each in bundled(ruleset, "bestiary.json")["statblocks"]
    ]


def attacks(ruleset):
    return [attack for profile in starters(ruleset) for attack in profile.attacks]


def new_campaign(ruleset):
    rules = completed({"ruleset": ruleset})
    return rules, rulesets_under(rules)[ruleset]


def never_set(model, values):
    fields = model.model_fields.items()
    return [name for name, field in fields if all(getattr(value, name) == field.default for value in values)]


def words_from(vocabulary, value):
    """All that it holds, at any depth, in the fields for which a form suggests that vocabulary."""
    for name, field in type(value).model_fields.items():
        held, ask = getattr(value, name), form_field_of(field)
        for item in held if isinstance(held, tuple) else (held,):
            if isinstance(item, Value):
                yield from words_from(vocabulary, item)
            elif item and ask and ask.suggest == vocabulary:
                yield item


def test_the_file_loads(ruleset):
    document = bundled(ruleset, "bestiary.json")
    assert (document["format"], document["version"]) == (FORMAT, VERSION)
    assert {profile.ruleset for profile in starters(ruleset)} == {ruleset}


def test_there_are_creatures_an_ally_and_a_party_of_four(ruleset):
    sides = [profile.side for profile in starters(ruleset)]
    assert sides.count("enemy") + sides.count("ally") >= 8
    assert "ally" in sides
    assert sides.count("party") == 4


def test_creatures_run_from_mook_to_boss(ruleset):
    ranks = [RANKS.intersection(profile.tags) for profile in starters(ruleset) if profile.side != "party"]
    assert all(len(rank) == 1 for rank in ranks)
    assert set().union(*ranks) == RANKS


def test_names_are_unique(ruleset):
    names = [profile.name.lower() for profile in starters(ruleset)]
    assert len(set(names)) == len(names)


def test_every_stat_is_set_by_somebody(ruleset):
    assert never_set(built_in_rulesets()[ruleset].stats_model, [profile.stats for profile in starters(ruleset)]) == []


def test_every_field_of_an_attack_is_set_by_somebody(ruleset):
    model, _ = get_args(built_in_rulesets()[ruleset].profile_model.model_fields["attacks"].annotation)
    assert never_set(model, attacks(ruleset)) == []


def test_a_new_campaign_knows_every_damage_type(ruleset):
    rules, game = new_campaign(ruleset)
    dealt = {part.type for attack in attacks(ruleset) for part in parse(attack.formula)}
    met = {type_ for profile in starters(ruleset) for type_ in words_from("damage types", profile)}
    tags = {game.catalogue.parse(text)[2] for attack in attacks(ruleset) for text in words_from("conditions", attack)}
    assert dealt | met | tags <= {None, *rules.damage_types, *game.damage_types}


def test_a_new_campaign_knows_every_condition(ruleset):
    _, game = new_campaign(ruleset)
    named = [text for attack in attacks(ruleset) for text in words_from("conditions", attack)]
    assert named
    for text in named:
        kind, amount, tag = game.catalogue.parse(text)
        assert kind in game.catalogue, text
        assert not kind.missing_input(amount, tag), text


def test_the_cast_of_the_demo_is_among_them(ruleset):
    by_name = {profile.name: profile for profile in starters(ruleset)}
    for combatant in bundled(ruleset, "demo.json")["combatants"]:
        fields = {key: value for key, value in combatant.items() if key not in ("initiative", "group", "hidden")}
        cast = Statblock.from_json(fields, built_in_rulesets()).profile
        starter = by_name[re.sub(r" \d+$", "", cast.name)]
        if cast.side == "party":
            assert starter == cast
        else:
            assert (starter.side, starter.stats, starter.attacks) == (cast.side, cast.stats, cast.attacks)
