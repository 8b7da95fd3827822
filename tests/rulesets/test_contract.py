"""What must hold in every ruleset, the toy one and a mix of them all, for any combatants and any commands."""

import pickle
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from gritkeeper.campaign.default_rules import completed
from gritkeeper.campaign.files.open import open_campaign, unsaved_campaign
from gritkeeper.domain.commands.roster import AddCombatants, Newcomer
from gritkeeper.domain.commands.turn_order import SetTurnOrder
from gritkeeper.domain.damage.hit import total
from gritkeeper.domain.values import Refusal
from gritkeeper.printing.statblock import of_combatant, statblock_html
from gritkeeper.rulesets import built_in_rulesets
from gritkeeper.ui.board.table.rows import row_of
from tests.strategies import HIT_INPUTS, HOUSES, OTHER_INPUTS, draw_command, profiles, strikes

ALL = (*built_in_rulesets(), "candles")

pytestmark = pytest.mark.usefixtures("candles")
each_ruleset = pytest.mark.parametrize("rulesets", [*zip(ALL), ALL], ids=[*ALL, "mixed"])
quick = settings(max_examples=25, suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow])


@contextmanager
def any_fight(data, rulesets):
    cast = data.draw(st.lists(st.one_of(map(profiles, rulesets)), min_size=len(rulesets[:2]), max_size=4))
    setup = [AddCombatants(profile=each, newcomers=(Newcomer(who=who),)) for who, each in enumerate(cast, 1)]
    rules = completed({"house": data.draw(HOUSES)})
    with closing(unsaved_campaign("Any", setup=[*setup, SetTurnOrder(begin=True)], rules=rules)) as campaign:
        yield campaign


def play_some(data, campaign, rulesets, count=14):
    """Yields each command that was not refused."""
    for _ in range(count):
        command, before = draw_command(data, campaign, rulesets), campaign.encounter.fight
        untouched = before.copy()
        with suppress(Refusal):
            campaign.encounter.execute(command)
            yield command
        assert before == untouched


def snapshot(campaign):
    return campaign.encounter.fight.copy(), {
        who: campaign.encounter.wear.of(who) for who in campaign.encounter.fight.lineup
    }


def readings(campaign, who):
    return {
        gauge.label: gauge.value
        for gauge in campaign.encounter.ruleset_of(who).display.gauges(campaign.encounter.fight.target(who))
    }


@pytest.mark.parametrize("id_", ALL)
def test_every_action_is_drawn(id_):
    assert built_in_rulesets()[id_].id == id_
    assert {*HIT_INPUTS[id_], *OTHER_INPUTS[id_]} == set(built_in_rulesets()[id_].actions) >= {"damage", "heal"}


@each_ruleset
@settings(quick, max_examples=40)
@given(data=st.data())
def test_a_receipt_accounts_for_the_whole_hit_and_for_every_gauge_that_moves(rulesets, data):
    with any_fight(data, rulesets) as campaign:
        present = tuple(campaign.encounter.fight.profiles)
        for _ in range(8):
            who = data.draw(st.sampled_from(present))
            strike = data.draw(strikes(who, campaign.encounter.fight.profiles[who].ruleset, present))
            told = readings(campaign, who)
            try:
                lines = campaign.encounter.execute(strike).lines
            except Refusal:
                continue
            assert sum(step.points or 0 for step in lines[0].receipt) == total(strike.hit)
            for step in (step for line in lines if line.who == who for step in line.receipt):
                if step.rule in told and step.before is not None:
                    assert step.before == told[step.rule]
                    told[step.rule] = step.after
            assert told == readings(campaign, who)


@settings(quick, max_examples=100)
@given(data=st.data())
def test_in_grit_each_layers_points_are_what_it_took(data):
    with any_fight(data, ("grit",)) as campaign:
        present = tuple(campaign.encounter.fight.profiles)
        for _ in range(5):
            who = data.draw(st.sampled_from(present))
            before = campaign.encounter.fight.pools[who]
            receipt = campaign.encounter.execute(data.draw(strikes(who, "grit", present))).lines[0].receipt
            after = campaign.encounter.fight.pools[who]

            points = {step.rule: step.points or 0 for step in receipt}
            assert min(points.values()) >= 0
            assert points.get("Grit", 0) == after.filled - before.filled
            assert points.get("HITS", 0) == before.hits - after.hits
            for label, was, now in zip(
                campaign.encounter.fight.profiles[who].stats.dr_labels, before.dr, after.dr, strict=True
            ):
                assert points.get(label, 0) <= was
                assert was - now in ((0, 1) if points.get(label) else (0,))


@each_ruleset
@quick
@given(data=st.data())
def test_the_preview_equals_the_result(rulesets, data):
    with any_fight(data, rulesets) as campaign:
        for _ in range(10):
            command, before = draw_command(data, campaign, rulesets), snapshot(campaign)
            try:
                preview = campaign.encounter.preview(command)
            except Refusal:
                continue
            finally:
                assert snapshot(campaign) == before
            assert campaign.encounter.execute(command).lines == preview.lines
            assert campaign.encounter.fight == preview.fight
            assert type(command).model_validate(command.model_dump(mode="json"), context=built_in_rulesets()) == command


@each_ruleset
@settings(quick, max_examples=15)
@given(data=st.data())
def test_state_survives_the_file_and_undo_and_redo_restore_each_step(rulesets, data):
    with any_fight(data, rulesets) as campaign, TemporaryDirectory() as folder:
        states = [snapshot(campaign)]
        states += [snapshot(campaign) for _ in play_some(data, campaign, rulesets)]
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


@each_ruleset
@quick
@given(data=st.data())
def test_pools_stay_in_range_and_every_state_can_be_shown(rulesets, data):
    with any_fight(data, rulesets) as campaign:
        for _ in play_some(data, campaign, rulesets, 20):
            fight = campaign.encounter.fight
            assert sorted(fight.order.slot_ids) == sorted(fight.participants)
            assert set(fight.lineup) == set(fight.profiles) == set(fight.pools) == set(fight.conditions)
            assert fight.active is None or fight.active in fight.profiles
            assert len({each.name for each in fight.profiles.values()}) == len(fight.profiles)
            for who in fight.lineup:
                ruleset, target = campaign.encounter.ruleset_of(who), fight.target(who)
                gauges = row_of(fight, campaign.rulesets, who).gauges
                assert all(0 <= gauge.value <= gauge.full for gauge in gauges)
                assert all(0 <= dial.value <= dial.maximum for dial in ruleset.editable_values(target))
                assert len({gauge.label for gauge in gauges}) == len(gauges)
                facts = [fact for section in ruleset.display.details(target) for fact in section.facts]
                deeds = [*ruleset.display.turn_actions(target), *(fact.action for fact in facts if fact.action)]
                assert all(ruleset.actions[deed.action].model.model_validate(deed.inputs) for deed in deeds)
                assert "None" not in "".join(
                    [*(span.text for span in ruleset.display.next_hit_hint(target)), *(f.text for f in facts)]
                )
        for who in campaign.encounter.fight.lineup:
            target = campaign.encounter.fight.target(who)
            assert {pickle.loads(pickle.dumps(target))} == {target}
            assert campaign.encounter.fight.profiles[who].name in statblock_html(
                campaign.encounter.campaign, of_combatant(campaign.encounter, who), 12
            )
