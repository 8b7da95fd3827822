"""What must hold in every ruleset, the toy one, games that are data and a mix, for any combatants and commands.

Set RANDOM_GAMES=200 to play that many random definitions, and so more examples.
"""

import pickle
from contextlib import closing, suppress
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from gritkeeper.campaign.files.open import open_campaign, unsaved_campaign
from gritkeeper.campaign.games.shipped import SHIPPED_GAMES
from gritkeeper.domain.commands.base import build_fight
from gritkeeper.domain.commands.damage import RunAction
from gritkeeper.domain.commands.encounter import EndFight
from gritkeeper.domain.commands.roster import AddCombatants, Newcomer
from gritkeeper.domain.commands.turn_order import SetTurnOrder
from gritkeeper.domain.damage.hit import hit_total
from gritkeeper.domain.fight.state import EncounterInfo, is_extra_slot
from gritkeeper.domain.fight.transaction import FightTransaction
from gritkeeper.domain.values import Refusal
from gritkeeper.printing.statblock import combatant_sheet, statblock_html
from gritkeeper.rulesets import built_in_rulesets, rulesets_under
from gritkeeper.ui.board.table.rows import row_of
from tests.games.data_games import RANDOM_IDS, rules_for, ruleset_with_id
from tests.strategies import (
    HOUSES,
    SHARED_INPUTS,
    CommandDrawer,
    any_profiles,
    damage_commands,
    draw_command,
    hit_inputs,
    other_inputs,
    profiles,
    sampled,
)

ALL_IDS = (*built_in_rulesets(), "candles")
RANDOM_BATCHES = [RANDOM_IDS[first : first + 12] for first in range(0, len(RANDOM_IDS), 12)]
MIX = (*ALL_IDS, "5e", "structure", RANDOM_IDS[0])

pytestmark = pytest.mark.usefixtures("candles")
each_ruleset_and_a_mix = pytest.mark.parametrize(
    "ruleset_ids",
    [*((id_,) for id_ in ALL_IDS), SHIPPED_GAMES, *RANDOM_BATCHES, MIX],
    ids=[*ALL_IDS, "shipped", *(batch[0] for batch in RANDOM_BATCHES), "mixed"],
)


def examples(count):
    suppressed = [HealthCheck.function_scoped_fixture, HealthCheck.too_slow]
    return settings(max_examples=count, suppress_health_check=suppressed)


@cache
def lineups(ruleset_ids, kind):
    return st.lists(st.one_of(map(kind, ruleset_ids)), min_size=min(2, len(ruleset_ids)), max_size=4)


def draw_setup(data, ruleset_ids, kind=any_profiles):
    """Return the commands that set up and begin a fight, and its rules."""
    lineup = enumerate(data.draw(lineups(ruleset_ids, kind)), 1)
    setup = [AddCombatants(profile=profile, newcomers=(Newcomer(who=who),)) for who, profile in lineup]
    return [*setup, SetTurnOrder(begin=True)], rules_for(ruleset_ids, house=data.draw(HOUSES))


def draw_campaign(data, ruleset_ids):
    setup, rules = draw_setup(data, ruleset_ids)
    return unsaved_campaign("Any", setup=setup, rules=rules)


def draw_hits(data, ruleset_ids, count, may_be_refused=True, with_effects=False):
    """Play hits on a drawn fight. Yield each one's command, its target, the fight before it, and its transaction.

    A receipt does not depend on the campaign, so this makes none. That would be most of the cost.
    """
    setup, rules = draw_setup(data, ruleset_ids, any_profiles if with_effects else profiles)
    rulesets = rulesets_under(rules)
    fight = build_fight(EncounterInfo(name="Any"), setup, rulesets)
    present = tuple(fight.profiles)
    for _ in range(count):
        who, tx = data.draw(sampled(*present)), FightTransaction(fight, rulesets)
        if with_effects:
            drawer = CommandDrawer(data.draw, who, fight.profiles[who].ruleset, present)
            drawer.effect().apply(tx)
            RunAction(action="temp", targets=(who,), inputs=data.draw(SHARED_INPUTS["temp"])).apply(tx)
            fight, tx = tx.fight, FightTransaction(tx.fight, rulesets)
        command = data.draw(damage_commands(who, fight.profiles[who].ruleset, present))
        try:
            command.apply(tx)
        except Refusal:
            assert may_be_refused
            continue
        yield command, who, fight, tx
        fight = tx.fight


def snapshot(campaign):
    encounter = campaign.encounter
    return encounter.fight.copy(), {who: encounter.erosion.of(who) for who in encounter.fight.lineup}


def gauge_values(ruleset, target):
    return {gauge.id: gauge.value for gauge in ruleset.display.gauges(target)}


@pytest.mark.parametrize("id_", [*ALL_IDS, *SHIPPED_GAMES, *RANDOM_IDS[:3]])
def test_the_strategies_cover_every_action(id_):
    assert ruleset_with_id(id_).id == id_
    assert (
        {*hit_inputs(id_), *other_inputs(id_), *SHARED_INPUTS}
        == set(ruleset_with_id(id_).actions)
        >= {"damage", "heal"}
    )


@each_ruleset_and_a_mix
@examples(40)
@given(data=st.data())
def test_a_receipt_accounts_for_the_whole_hit_and_for_every_gauge_that_moves(ruleset_ids, data):
    for command, who, before, tx in draw_hits(data, ruleset_ids, 8):
        assert sum(step.points or 0 for step in tx.lines[0].receipt) == hit_total(command.hit)
        values = gauge_values(tx.ruleset_of(who), before.target(who))
        for step in (step for line in tx.lines if line.who == who for step in line.receipt):
            if step.gauge_id in values and step.before is not None:
                assert step.before == values[step.gauge_id]
                values[step.gauge_id] = step.after
        assert values == gauge_values(tx.ruleset_of(who), tx.fight.target(who))


@each_ruleset_and_a_mix
@examples(20)
@given(data=st.data())
def test_with_effects_a_receipt_still_adds_up_and_temporary_health_goes_before_health(ruleset_ids, data):
    for command, who, before, tx in draw_hits(data, ruleset_ids, 6, with_effects=True):
        receipt, temp = tx.lines[0].receipt, tx.fight.pools[who].temp
        assert sum(step.points or 0 for step in receipt) == hit_total(command.hit)
        spent = sum(step.before - step.after for step in receipt if step.gauge_id == "Temp" and step.before)
        assert before.pools[who].temp - temp == spent
        health_steps = [step for step in receipt if step.layer == "health" and step.gauge_id != "Temp"]
        if tx.ruleset_of(who).id not in RANDOM_IDS:  # those may spend it anywhere
            assert not (temp and any(step.points and step.before != step.after for step in health_steps))


@examples(100)
@given(data=st.data())
def test_in_grit_each_layers_points_are_what_it_took(data):
    for command, who, fight, tx in draw_hits(data, ("grit",), 5, may_be_refused=False):
        before, after = fight.pools[who], tx.fight.pools[who]
        points = {step.rule: step.points or 0 for step in tx.lines[0].receipt}
        assert min(points.values()) >= 0
        assert points.get("Grit", 0) == after.filled - before.filled
        assert points.get("HITS", 0) == before.hits - after.hits
        for id_, dr_before, dr_after in zip(fight.profiles[who].stats.dr_ids, before.dr, after.dr, strict=True):
            assert points.get(id_, 0) <= dr_before
            may_erode = points.get(id_) or (id_ in points and command.targets[0].inputs.get("pierce"))
            assert dr_before - dr_after in ((0, 1) if may_erode else (0,))


@each_ruleset_and_a_mix
@examples(15)
@given(data=st.data())
def test_state_survives_the_file_and_undo_and_redo_restore_each_step(ruleset_ids, data):
    with closing(draw_campaign(data, ruleset_ids)) as campaign, TemporaryDirectory() as folder:
        states = [snapshot(campaign)]
        for _ in range(14):
            if try_to_execute(campaign, draw_command(data, campaign, ruleset_ids)):
                states.append(snapshot(campaign))
        campaign.save_copy(Path(folder) / "copy")
        with closing(open_campaign(Path(folder) / "copy")) as reopened:
            assert (snapshot(reopened), reopened.rules) == (states[-1], campaign.rules)
            for state in reversed(states[:-1]):
                reopened.encounter.undo()
                assert snapshot(reopened) == state
            assert reopened.encounter.undo_label is None
            for state in states[1:]:
                reopened.encounter.redo()
                assert snapshot(reopened) == state


@each_ruleset_and_a_mix
@examples(25)
@given(data=st.data())
def test_each_command_equals_its_preview_and_leaves_a_valid_state_that_can_be_shown(ruleset_ids, data):
    """These properties share one test because making the campaign and playing the commands is most of the cost."""
    with closing(draw_campaign(data, ruleset_ids)) as campaign:
        encounter = campaign.encounter
        for _ in range(20):
            command = draw_command(data, campaign, ruleset_ids)
            preview, update = try_to_preview(campaign, command), try_to_execute(campaign, command)
            assert (preview is None) == (update is None)
            if update:
                assert (update.lines, encounter.fight) == (preview.lines, preview.fight)
                stored = command.model_dump(mode="json")
                assert type(command).model_validate(stored, context=campaign.rulesets) == command
                assert_is_consistent(encounter.fight)
                for who in encounter.fight.lineup:
                    assert_can_be_shown(campaign, who)
        for who in encounter.fight.lineup:
            target = encounter.fight.target(who)
            assert {pickle.loads(pickle.dumps(target))} == {target}
            assert encounter.fight.profiles[who].name in statblock_html(campaign, combatant_sheet(encounter, who), 12)
        encounter.execute(EndFight())
        for who, pools in encounter.fight.pools.items():
            assert (pools.temp, pools.phase) == (0, 0)
            assert {name for name, _ in (*pools.uses_spent, *pools.counters)} <= {
                "roar",
                "ammo",
            }  # these last to a rest
            assert_can_be_shown(campaign, who)


def try_to_preview(campaign, command):
    """Return the preview, or None if the command is refused. Check that nothing changes either way."""
    before, preview = snapshot(campaign), None
    with suppress(Refusal):
        preview = campaign.encounter.preview(command)
    assert snapshot(campaign) == before
    return preview


def try_to_execute(campaign, command):
    """Return the update, or None if the command is refused. Check that the old fight is not changed in place."""
    old_fight, update = campaign.encounter.fight, None
    old_copy = old_fight.copy()
    with suppress(Refusal):
        update = campaign.encounter.execute(command)
    assert old_fight == old_copy
    return update


def assert_is_consistent(fight):
    assert sorted(fight.order.slot_ids) == sorted(fight.participants)
    assert set(fight.lineup) == set(fight.profiles) == set(fight.pools) == set(fight.conditions)
    assert fight.active is None or fight.active in fight.profiles
    assert all(fight.owner_of(slot_id) for slot_id in fight.order.slot_ids if is_extra_slot(slot_id))
    assert set(fight.turn.interrupting) <= set(fight.profiles)
    for who, held in fight.conditions.items():
        assert sum(condition.times_temp for condition in held.conditions) <= bool(fight.pools[who].temp)
        assert {condition.sustainer for condition in held.conditions} <= {None, *fight.profiles}
    assert len({profile.name for profile in fight.profiles.values()}) == len(fight.profiles)


def assert_can_be_shown(campaign, who):
    fight, ruleset = campaign.encounter.fight, campaign.encounter.ruleset_of(who)
    target, gauges = fight.target(who), row_of(fight, campaign.rulesets, who).gauges
    editables = ruleset.editable_values(target)
    assert all(each.minimum <= each.value <= each.maximum for each in editables)
    if ruleset.id in ALL_IDS:  # a defined game may have negative numbers, and may give two stats one label
        assert all(0 <= gauge.value <= gauge.full for gauge in gauges)
        assert all(each.minimum == 0 for each in editables)
        assert len({gauge.label for gauge in gauges}) == len(gauges)
    assert all(gauge.value <= gauge.full for gauge in gauges)
    assert len({gauge.id for gauge in gauges}) == len(gauges)
    facts = [fact for section in ruleset.display.details(target) for fact in section.facts]
    buttons = [*ruleset.display.turn_actions(target), *(fact.action for fact in facts if fact.action)]
    assert all(ruleset.actions[button.action].model.model_validate(button.inputs) for button in buttons)
    texts = [*(span.text for span in ruleset.display.next_hit_hint(target)), *(fact.text for fact in facts)]
    assert "None" not in "".join(texts)
