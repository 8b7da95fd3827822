"""A forecast asks the rules for no receipt. All else about an outcome must be as it is at the table."""

from collections import Counter
from contextlib import suppress
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gritkeeper.campaign.games.shipped import SHIPPED_GAMES
from gritkeeper.domain.commands.base import build_fight
from gritkeeper.domain.commands.damage import RunAction
from gritkeeper.domain.commands.turn_order import NextTurn
from gritkeeper.domain.damage.hit import DamagePart
from gritkeeper.domain.fight.state import EncounterInfo
from gritkeeper.domain.fight.transaction import FightTransaction
from gritkeeper.domain.ruleset.actions import AttackMade, DamageAction, Target, Tick, TurnStart
from gritkeeper.domain.values import Refusal
from gritkeeper.rulesets import built_in_rulesets, rulesets_under
from tests.games.data_games import RANDOM_IDS, rules_for
from tests.rulesets.test_contract import draw_setup, examples
from tests.strategies import SHARED_INPUTS, CommandDrawer, damage_commands, sampled

GROUPS = {id_: (id_,) for id_ in built_in_rulesets()} | {"shipped": SHIPPED_GAMES, "random": RANDOM_IDS[:12]}


def all_but_the_words(ruleset, target, action, attacker):
    try:
        outcome = ruleset.resolve(target, action, attacker)
    except Refusal as refusal:
        return str(refusal)
    return replace(outcome, receipt=()), any(step.is_breakthrough for step in outcome.receipt)


class ComparingTransaction(FightTransaction):
    """Resolves each action both ways before it plays it."""

    def __init__(self, fight, rulesets, compared):
        super().__init__(fight, rulesets)
        self._compared = compared

    def resolve(self, who, action, by=None):
        ruleset, target = self.ruleset_of(who), self.fight.target(who)
        attacker = None if by is None else self.fight.target(by)
        without = all_but_the_words(ruleset, replace(target, needs_receipt=False), action, attacker)
        assert without == all_but_the_words(ruleset, target, action, attacker)
        self._compared["hit" if isinstance(action, DamageAction) else type(action)] += 1
        return super().resolve(who, action, by)


@pytest.mark.parametrize("ruleset_ids", GROUPS.values(), ids=GROUPS)
def test_pools_consequences_and_breakthroughs_are_the_same_without_a_receipt(ruleset_ids):
    compared = Counter()

    @examples(20)
    @given(st.data())
    def play(data):
        setup, rules = draw_setup(data, tuple(ruleset_ids))
        rulesets = rulesets_under(rules)
        fight = build_fight(EncounterInfo(name="Any"), setup, rulesets)
        present = tuple(fight.profiles)
        for _ in range(3):
            who = data.draw(sampled(*present))
            id_, tick = fight.profiles[who].ruleset, Tick(hit=(DamagePart(amount=data.draw(st.integers(0, 9))),))
            extras = (
                CommandDrawer(data.draw, who, id_, present).effect(),
                RunAction(action="temp", targets=(who,), inputs=data.draw(SHARED_INPUTS["temp"])),
            )
            hits = [data.draw(damage_commands(who, id_, present)) for _ in range(3)]
            for command in (*extras[: data.draw(st.integers(0, 2))], *hits, NextTurn()):
                tx = ComparingTransaction(fight, rulesets, compared)
                with suppress(Refusal):
                    command.apply(tx)
                    fight = tx.fight
            with suppress(Refusal):
                ComparingTransaction(fight, rulesets, compared).resolve(who, tick)
            if not rulesets[id_].forecast.attacks_change_attacker:
                assert rulesets[id_].resolve(fight.target(who), AttackMade()).pools == fight.pools[who]

    play()
    assert min(compared["hit"], compared[Tick], compared[TurnStart]) > 20


@pytest.mark.parametrize(
    ("ruleset_id", "stats"),
    [
        ("grit", {"hits": 30, "grit": 0, "dr": [{"value": 2}]}),
        ("armor-thresholds", {"hp": 5, "evasion": 2, "light": 3, "heavy": 9}),
        ("armor-points", {"hp": 30, "ac": 10, "dr": 2}),
        ("stress-wounds", {"vitality": 1, "dr": 1}),
        ("typed-damage", {"hp": 30}),
        ("5e", {"hp": 30}),
    ],
)
def test_an_ordinary_hit_builds_no_step_when_no_receipt_is_needed(ruleset_id, stats):
    ruleset = rulesets_under(rules_for((ruleset_id,)))[ruleset_id]
    stats = ruleset.stats_model.model_validate(stats)
    target = Target(stats, ruleset.initial_pools(stats))
    action = ruleset.actions["damage"].model(hit=(DamagePart(amount=7),))
    with_receipt, without = (
        ruleset.resolve(target, action),
        ruleset.resolve(replace(target, needs_receipt=False), action),
    )
    assert with_receipt.receipt
    assert without.receipt == ()
    assert without.pools == with_receipt.pools != target.pools
