"""The bestiary and the sample party that come with each ruleset."""

import json
import re
from typing import get_args

import pytest

from gritkeeper.bundled import resource
from gritkeeper.campaign.default_rules import rules_with_defaults
from gritkeeper.campaign.games.shipped import CAMPAIGN_GAMES
from gritkeeper.domain.damage.hit import NONMAGICAL_PREFIX
from gritkeeper.domain.damage.notation import parse_formula
from gritkeeper.domain.effects.effect import NO_EFFECT
from gritkeeper.domain.effects.text import parse_condition_text
from gritkeeper.domain.statblock import Statblock
from gritkeeper.domain.values import Value, form_field_of
from gritkeeper.exchange.readers.json_file import FORMAT, VERSION
from gritkeeper.rulesets import built_in_rulesets, rulesets_under

RANKS = {"mook", "regular", "elite", "boss"}

RULESETS = dict(built_in_rulesets())
RULESETS |= {id_: rulesets_under(rules_with_defaults({"ruleset": id_}))[id_] for id_ in CAMPAIGN_GAMES}

pytestmark = pytest.mark.parametrize("ruleset_id", list(RULESETS))


def read_bundled(ruleset_id, name):
    return json.loads(resource("rulesets", ruleset_id, name).read_bytes())


def starters(ruleset_id):
    return [
        Statblock.from_json(statblock, RULESETS, is_stored=False).profile
        for statblock in read_bundled(ruleset_id, "bestiary.json")["statblocks"]
    ]


def attacks(ruleset_id):
    return [attack for profile in starters(ruleset_id) for attack in profile.attacks]


def new_campaign(ruleset_id):
    rules = rules_with_defaults({"ruleset": ruleset_id})
    return rules, rulesets_under(rules)[ruleset_id]


def fields_never_set(model, values):
    fields = [(name, field) for name, field in model.model_fields.items() if name != "retired"]
    return [name for name, field in fields if all(getattr(value, name) == field.default for value in values)]


def suggested_words(vocabulary, value):
    """Yield what the value holds, at any depth, in the fields whose forms suggest from this vocabulary."""
    for name, field in type(value).model_fields.items():
        held, form_field = getattr(value, name), form_field_of(field)
        for item in held if isinstance(held, tuple) else (held,):
            if isinstance(item, Value):
                yield from suggested_words(vocabulary, item)
            elif item and form_field and form_field.suggest == vocabulary:
                yield item


def test_the_file_loads(ruleset_id):
    document = read_bundled(ruleset_id, "bestiary.json")
    assert (document["format"], document["version"]) == (FORMAT, VERSION)
    assert {profile.ruleset for profile in starters(ruleset_id)} == {ruleset_id}


def test_there_are_creatures_an_ally_and_a_party_of_four(ruleset_id):
    sides = [profile.side for profile in starters(ruleset_id) if not profile.companion_of]
    assert sides.count("enemy") + sides.count("ally") >= 8
    assert {"ally", "hazard"} <= {profile.side for profile in starters(ruleset_id)}
    assert sides.count("party") == 4


def test_creatures_run_from_mook_to_boss(ruleset_id):
    ranks = [RANKS.intersection(each.tags) for each in starters(ruleset_id) if each.side in ("enemy", "ally")]
    assert all(len(rank) == 1 for rank in ranks)
    assert set().union(*ranks) == RANKS


def test_bosses_and_characters_have_abilities_and_mooks_have_none(ruleset_id):
    for profile in starters(ruleset_id):
        has_limits = any(ability.is_limited or ability.trigger for ability in profile.abilities)
        if "boss" in profile.tags:
            assert has_limits, profile.name
            assert profile.stats.phases, profile.name
        elif "mook" in profile.tags:
            assert not has_limits, profile.name
        elif profile.side == "party" and not profile.companion_of:
            assert has_limits, profile.name


def test_a_companion_follows_one_of_the_party(ruleset_id):
    [leader] = [profile.companion_of for profile in starters(ruleset_id) if profile.companion_of]
    assert leader in [profile.name for profile in starters(ruleset_id) if profile.side == "party"]


def test_names_are_unique(ruleset_id):
    names = [profile.name.lower() for profile in starters(ruleset_id)]
    assert len(set(names)) == len(names)


def test_every_stat_is_set_by_somebody(ruleset_id):
    assert fields_never_set(RULESETS[ruleset_id].stats_model, [profile.stats for profile in starters(ruleset_id)]) == []


def test_every_field_of_an_attack_is_set_by_somebody(ruleset_id):
    model, _ = get_args(RULESETS[ruleset_id].profile_model.model_fields["attacks"].annotation)
    assert fields_never_set(model, attacks(ruleset_id)) == []


def test_a_new_campaign_knows_every_damage_type(ruleset_id):
    rules, ruleset = new_campaign(ruleset_id)
    dealt = {part.type for attack in attacks(ruleset_id) if not attack.heals for part in parse_formula(attack.formula)}
    named = {type_ for profile in starters(ruleset_id) for type_ in suggested_words("damage types", profile)}
    named = {type_.removeprefix(NONMAGICAL_PREFIX) for type_ in named}
    tags = {
        ruleset.catalogue.parse(text)[2]
        for attack in attacks(ruleset_id)
        for text in suggested_words("conditions", attack)
    }
    assert dealt | named | tags <= {None, *rules.damage_types, *ruleset.damage_types}


def test_a_new_campaign_knows_every_condition(ruleset_id):
    _, ruleset = new_campaign(ruleset_id)
    named = [text for attack in attacks(ruleset_id) for text in suggested_words("conditions", attack)]
    assert named
    for text in named:
        kind, amount, tag = ruleset.catalogue.parse(text)
        ruleset.check_condition_text(text)
        assert kind in ruleset.catalogue or parse_condition_text(text).details.effect != NO_EFFECT, text
        assert not kind.missing_input(amount, tag), text


def test_every_combatant_of_the_demo_is_a_starter(ruleset_id):
    if ruleset_id in CAMPAIGN_GAMES:
        pytest.skip("A game that is data has no demo.")
    by_name = {profile.name: profile for profile in starters(ruleset_id)}
    for combatant in read_bundled(ruleset_id, "demo.json")["combatants"]:
        fields = {key: value for key, value in combatant.items() if key not in ("initiative", "group", "hidden")}
        in_demo = Statblock.from_json(fields, built_in_rulesets()).profile
        starter = by_name[re.sub(r" \d+$", "", in_demo.name)]
        if in_demo.side == "party":
            assert starter == in_demo
        else:
            assert (starter.side, starter.stats, starter.attacks) == (in_demo.side, in_demo.stats, in_demo.attacks)
