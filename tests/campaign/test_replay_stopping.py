"""A long replay stops once the correction has no effect left. That must give what playing to the end gives."""

from contextlib import closing
from random import Random

import pytest

from gritkeeper.campaign.corrections import replay as replay_module
from gritkeeper.campaign.corrections.replay import Correction, Replay
from gritkeeper.domain.commands.conditions import ApplyCondition, ClearCondition
from gritkeeper.domain.commands.damage import FullRestore
from gritkeeper.domain.commands.log_only import WriteLogNote
from gritkeeper.domain.commands.turn_order import NextTurn, SetRound
from gritkeeper.domain.ruleset.conditions import Duration
from gritkeeper.domain.values import Refusal
from tests.plain_demo import plain_demo
from tests.storage.growth import beasts, hit_on, long_fight


def outcome(encounter, correction, may_stop, monkeypatch):
    """Return all that the correction would do, and how many steps it took to work that out."""
    monkeypatch.setattr(replay_module, "is_long_log", lambda *_: may_stop)
    try:
        replay = Replay(encounter, correction)
        steps = len(list(replay.steps()))
    except Refusal as refusal:
        return str(refusal), 0
    revision, erosion = replay.log.revision, [replay.log.erosion.of(who) for who in range(20)]
    return (replay.fight, revision.rows, revision.superseded, erosion, replay.cautions, replay.write_backs), steps


def count_early_stops(encounter, corrections, monkeypatch):
    stops = 0
    for correction in corrections:
        (stopped, few), (whole, all_) = (outcome(encounter, correction, each, monkeypatch) for each in (True, False))
        assert stopped == whole, correction
        stops += few < all_
    return stops


def random_command(random):
    who = random.randint(1, 2)
    return random.choice(
        [
            hit_on(who, random.choice([3, 10_010])),
            FullRestore(targets=(who,)),
            ApplyCondition(targets=(who,), name="Burning", duration=Duration(turns=1)),
            ClearCondition(who=who, name="Burning"),
            NextTurn(),
            NextTurn(),
            SetRound(round=random.randint(1, 4)),
            WriteLogNote(text="Thunder"),
        ]
    )


@pytest.mark.parametrize("seed", range(3))
def test_random_corrections_come_out_the_same(seed, monkeypatch):
    random, table = Random(seed), beasts(2)
    with closing(table.campaign):
        for _ in range(30):
            table.do(random_command(random))
        corrections = []
        for _ in range(25):
            number, command = random.randint(1, 30), random.choice([None, random_command(random)])
            dropped = frozenset(random.sample(range(number + 1, 32), random.choice([0, 0, 1])))
            corrections.append(Correction(number, command, bool(command) and random.random() < 0.5, dropped))
        assert count_early_stops(table.encounter, corrections, monkeypatch) > 3


def test_deleting_any_entry_of_the_demo_comes_out_the_same(monkeypatch):
    with closing(plain_demo()) as campaign:
        for encounter in map(campaign.get_encounter, campaign.encounter_summaries()):
            count_early_stops(encounter, [Correction(number, None) for number in encounter.log.entries(1)], monkeypatch)


def test_a_long_log_is_not_played_again_for_a_change_of_damage_type():
    table = beasts(10)
    with closing(table.campaign):
        for command in long_fight(160):
            table.do(command)
        replay = Replay(table.encounter, Correction(1, hit_on(1, damage_type="cold")))
        assert max(replay.steps()) < 0.1
        table.encounter.correct(replay)
        with pytest.raises(Refusal, match="moved on"):
            table.encounter.correct(replay)
