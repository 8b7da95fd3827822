"""What must hold for any combatants and any commands."""

from contextlib import closing, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from hypothesis import given, settings
from hypothesis import strategies as st

from gritkeeper.campaign.opening import open_campaign, unsaved_campaign
from gritkeeper.domain.commands.order import LineUp
from gritkeeper.domain.commands.roster import Add, Newcomer
from gritkeeper.domain.hit import total
from gritkeeper.domain.values import Refusal
from gritkeeper.rulesets import RULESETS
from tests.strategies import commands, profiles, strikes


@contextmanager
def any_fight(data):
    cast = data.draw(st.lists(profiles, min_size=1, max_size=4))
    setup = [Add(profile=each, newcomers=(Newcomer(who=who),)) for who, each in enumerate(cast, 1)]
    with closing(unsaved_campaign("Any", setup=[*setup, LineUp(begin=True)])) as campaign:
        yield campaign


def play_some(data, campaign):
    """Yields each command that was not refused, with the fight before it."""
    for _ in range(data.draw(st.integers(1, 20))):
        command, before = data.draw(commands(campaign.fight)), campaign.fight
        untouched = before.copy()
        with suppress(Refusal):
            campaign.execute(command)
            yield command, before
        assert before == untouched


def snapshot(campaign):
    return campaign.fight.copy(), {who: campaign.wear.of(who) for who in campaign.fight.lineup}


@settings(max_examples=100)
@given(st.data())
def test_a_receipt_accounts_for_every_point(data):
    with any_fight(data) as campaign:
        for _ in range(5):
            strike = data.draw(strikes(tuple(campaign.fight.profiles)))
            strike = strike.model_copy(update={"aims": strike.aims[:1]})
            who = strike.aims[0].who
            before = campaign.fight.pools[who]
            receipt = campaign.execute(strike).lines[0].receipt
            after = campaign.fight.pools[who]

            points = {step.rule: step.points or 0 for step in receipt}
            assert sum(step.points or 0 for step in receipt) == total(strike.hit)
            assert min(points.values()) >= 0
            assert points.get("Grit", 0) == after.filled - before.filled
            assert points.get("HITS", 0) == before.hits - after.hits
            for label, was, now in zip(campaign.fight.profiles[who].stats.dr_labels, before.dr, after.dr, strict=True):
                assert points.get(label, 0) <= was
                assert was - now in ((0, 1) if points.get(label) else (0,))


@given(st.data())
def test_the_preview_equals_the_result(data):
    with any_fight(data) as campaign:
        for _ in range(12):
            command, before = data.draw(commands(campaign.fight)), snapshot(campaign)
            try:
                preview = campaign.preview(command)
            except Refusal:
                continue
            finally:
                assert snapshot(campaign) == before
            assert campaign.execute(command).lines == preview.lines
            assert campaign.fight == preview.fight


@given(st.data())
def test_as_many_undos_give_the_start_and_as_many_redos_the_end(data):
    with any_fight(data) as campaign, TemporaryDirectory() as folder:
        states = [snapshot(campaign)]
        states += [snapshot(campaign) for _ in play_some(data, campaign)]
        campaign.save_copy(Path(folder) / "copy")
        with closing(open_campaign(Path(folder) / "copy")) as reopened:
            assert snapshot(reopened) == states[-1]
            for state in reversed(states[:-1]):
                reopened.undo()
                assert snapshot(reopened) == state
            assert reopened.undo_label is None
            for state in states[1:]:
                reopened.redo()
                assert snapshot(reopened) == state


@given(st.data())
def test_pools_stay_in_range_and_the_order_stays_whole(data):
    with any_fight(data) as campaign:
        for _ in play_some(data, campaign):
            fight = campaign.fight
            assert sorted(fight.order.seats) == sorted(fight.seats)
            assert set(fight.lineup) == set(fight.profiles) == set(fight.pools) == set(fight.borne)
            assert fight.turn.active is None or fight.turn.active in fight.profiles
            assert len({each.name for each in fight.profiles.values()}) == len(fight.profiles)
            for who in fight.lineup:
                assert all(0 <= g.value <= g.full for g in campaign.game(who).ruleset.gauges(fight.target(who)))


@settings(max_examples=20)
@given(st.data())
def test_a_command_read_back_from_json_is_the_same_command(data):
    with any_fight(data) as campaign:
        for command, _ in play_some(data, campaign):
            assert type(command).model_validate(command.model_dump(mode="json"), context=RULESETS) == command
