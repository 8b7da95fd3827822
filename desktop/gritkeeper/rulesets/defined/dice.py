"""Works out which dice a combatant rolls: the game's, those of one of its stats, or those of its attack."""

from contextlib import suppress

from gritkeeper.definitions.model import Game, GameCheck, Rolled
from gritkeeper.domain.abilities import Attack
from gritkeeper.domain.damage.roll_spec import RollSpec, parse_roll
from gritkeeper.domain.names import join_nonempty
from gritkeeper.domain.ruleset.stats import BaseStats
from gritkeeper.rulesets.defined.models import default_value
from gritkeeper.rulesets.defined.state import State


def _dice_of_stat(game: Game, stats: BaseStats | None, id_: str | None) -> RollSpec | None:
    """An attacker may be of another game, or be missing. It then has the stat's default."""
    if id_ is None or game.stats[id_].kind != "die":
        return None
    for text in (vars(stats).get(id_) if stats else None, default_value(game.stats[id_])):
        if isinstance(text, str):
            with suppress(ValueError):
                return parse_roll(text) if text else None
    return None


def _roll(game: Game, rule: Rolled, stats: BaseStats | None, own: RollSpec | None) -> RollSpec:
    """A combatant's own dice explode if the game's do, and count successes as the game's do."""
    usual = parse_roll(rule.dice)

    def as_usual(dice: RollSpec) -> RollSpec:
        explodes, success_on = dice.explodes or usual.explodes, dice.success_on or usual.success_on
        return dice._replace(explodes=explodes, success_on=success_on, wild=None)

    wild = (own and own.wild) or _dice_of_stat(game, stats, rule.wild_die)
    return as_usual(own or usual)._replace(wild=as_usual(wild) if wild else usual.wild)


def dice_to_hit(game: Game, stats: BaseStats | None, attack: Attack | None) -> RollSpec:
    """Return an attacker's dice, with no bonus."""
    rule = game.attack
    assert rule is not None
    own = getattr(attack, "to_hit_dice", "") if rule.own_dice else ""
    return _roll(game, rule, stats, parse_roll(own) if own else _dice_of_stat(game, stats, rule.stat))


def describe_roll_to_hit(game: Game, stats: BaseStats, attack: Attack) -> str:
    """The dice are named only in a game where they differ from one attacker to another."""
    rule, dice = game.attack, dice_to_hit(game, stats, attack)
    assert rule is not None
    names_dice, bonus = rule.stat or rule.own_dice or rule.wild_die, getattr(attack, "to_hit", 0)
    if rule.under:
        number = getattr(attack, "hits_on", None)
        goal = "" if number is None else f"hits on {number} or less"
        return join_nonempty(" ", dice.short_notation if names_dice else "", goal)
    return f"{dice._replace(bonus=bonus).short_notation} to hit" if names_dice else f"{bonus:+} to hit"


def dice_of_check(state: State, check: GameCheck) -> RollSpec:
    """Return the combatant's dice, with no bonus."""
    game, stats = state.program.game, state.sheet.stats
    return _roll(game, check, stats, _dice_of_stat(game, stats, check.stat))


def save_stat_named(game: Game, name: object) -> str | None:
    """Return the stat of the game's save with this name, if it has one."""
    if not (game.saves and isinstance(name, str)):
        return None
    stat = name if name in game.saves.stats else game.stat_meaning(f"{name} save")
    return stat if stat in game.saves.stats else None


def roll_of_save(state: State, stat: str | None) -> RollSpec:
    """Return the combatant's dice with its bonus. With no stat, there is no bonus."""
    game, stats = state.program.game, state.sheet.stats
    assert game.saves is not None
    dice = _roll(game, game.saves, stats, _dice_of_stat(game, stats, stat))
    return dice._replace(bonus=state.values[stat] if stat else 0)
