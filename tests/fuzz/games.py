"""What must hold for any formula and any game file: it is refused with a message, or it can be played and shown."""

import json
import pickle
import warnings
from contextlib import suppress
from fractions import Fraction
from random import Random
from zlib import crc32

from gritkeeper.campaign.default_rules import rules_with_defaults
from gritkeeper.definitions.expressions import ExpressionError, parse_expression
from gritkeeper.definitions.reading import GameError, game_from_toml, game_to_toml, read_game
from gritkeeper.domain.commands.conditions import ApplyCondition
from gritkeeper.domain.commands.damage import DamageTarget, DealDamage, RunAction
from gritkeeper.domain.commands.encounter import EndFight
from gritkeeper.domain.commands.roster import AddCombatants, Newcomer
from gritkeeper.domain.commands.turn_order import NextTurn, SetTurnOrder
from gritkeeper.domain.damage.hit import DamagePart, hit_total
from gritkeeper.domain.damage.receipt import LogLine
from gritkeeper.domain.fight.state import EncounterInfo, Fight
from gritkeeper.domain.fight.transaction import FightTransaction
from gritkeeper.domain.ruleset.prompts import IncomingHit
from gritkeeper.domain.values import MAX_NUMBER, Refusal
from gritkeeper.rulesets import CLASS_PATHS, rulesets_under
from tests.games.random_games import random_stats

FORMULAS = ["plating - pierce", "min(30, max(10, taken / 2))", "3 if a >= 1 and not b else ceil(-def/2) * floor(1/3)"]


def check_formula(data):
    with warnings.catch_warnings(action="error"):
        try:
            expression = parse_expression(data.decode(errors="replace"))
        except ExpressionError as error:
            str(error).encode()
            return
        assert parse_expression(expression.text) == expression
        for number in (0, 3, -(MAX_NUMBER**3)):
            with suppress(Refusal):
                assert type(expression.exact(dict.fromkeys(expression.names, number))) in (int, bool, Fraction)


def check_game_file(data):
    return _check_game(lambda: game_from_toml(data), crc32(data))


def check_game_json(data):
    try:
        definition = json.loads(data)
    except (ValueError, RecursionError):
        return False
    return _check_game(lambda: read_game(definition), crc32(data))


def _check_game(read, seed):
    """Return whether the game was accepted."""
    with warnings.catch_warnings(action="error"):
        try:
            game = read()
        except GameError as error:
            str(error).encode()
            return False
        assert game_from_toml(game_to_toml(game).encode()) == game
        if game.id not in CLASS_PATHS:  # an import gives such a game another id
            play(game.to_json(), Random(seed))
        return True


def _commands(definition, ruleset, rng):
    for who, side in ((1, "enemy"), (2, "party")):
        fields = {"ruleset": ruleset.id, "name": side, "side": side, "stats": random_stats(rng, definition)}
        yield AddCombatants(profile=ruleset.profile_model.model_validate(fields), newcomers=(Newcomer(who=who),))
    yield SetTurnOrder(begin=True)
    for kind in rng.sample(ruleset.catalogue.kinds, min(2, len(ruleset.catalogue.kinds))):
        yield ApplyCondition(targets=(1, 2), name=kind.name)
    for amount in (3, 17, MAX_NUMBER):
        hit = (DamagePart(amount=amount, type="fire"), DamagePart(amount=2))
        verb, inputs = ("attack", {"roll": 20, "bonus": 0}) if "attack" in ruleset.actions else ("damage", {})
        yield DealDamage(targets=(DamageTarget(who=1),), hit=hit)
        yield DealDamage(targets=(DamageTarget(who=2, action=verb, inputs=inputs),), hit=hit)
        for id_ in definition.get("checks", ()):
            yield RunAction(action=f"check_{id_}", targets=(1, 2), inputs={"total": amount})
        yield NextTurn()
        yield RunAction(action="heal", targets=(1, 2), inputs={"amount": 4})
    yield RunAction(action="rest", targets=(1, 2))
    yield EndFight()


def play(definition, rng):
    """Play a short fight. Any step may be refused, and what is left must be fit to show and to save."""
    id_ = definition["id"]
    rulesets = rulesets_under(rules_with_defaults({"ruleset": id_, "games": {id_: definition}}))
    ruleset, fight = rulesets[id_], Fight(EncounterInfo(name="Fuzz"))
    ruleset.display.reference()
    for command in _commands(definition, ruleset, rng):
        tx = FightTransaction(fight, rulesets)
        try:
            command.apply(tx)
        except Refusal:
            continue
        fight = tx.fight
        if isinstance(command, DealDamage):
            assert sum(step.points or 0 for step in tx.lines[0].receipt) == hit_total(command.hit)
            _show(ruleset, fight.target(command.targets[0].who), command.hit)
        assert all(LogLine.model_validate_json(line.model_dump_json()) == line for line in tx.lines)
    for who, profile in fight.profiles.items():
        assert ruleset.load_profile(profile.model_dump(mode="json")) == profile == pickle.loads(pickle.dumps(profile))
        _show(ruleset, fight.target(who), ())


def _show(ruleset, target, hit):
    display = ruleset.display
    assert all(each.minimum <= each.value <= each.maximum for each in ruleset.editable_values(target))
    for method in (display.gauges, display.details, display.warnings, display.health_fraction, ruleset.report):
        method(target)
    ruleset.forms.stat_advice(target.stats)
    ruleset.checks.options(target)
    ruleset.plan(target, IncomingHit(hit, {}, None, target))
