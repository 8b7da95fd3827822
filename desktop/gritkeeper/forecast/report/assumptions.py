"""Says how a forecast makes the choices that a GM would make. Each sentence appears only if the fight calls for it."""

from collections.abc import Iterator

from gritkeeper.domain.abilities import Ability, Attack
from gritkeeper.domain.names import join_names
from gritkeeper.forecast.attack_choice import BETWEEN_TURNS
from gritkeeper.forecast.request import ForecastRequest
from gritkeeper.forecast.tactics import is_played_heal

_STRONGEST = "uses its strongest limited attack while it can pay, and otherwise its ordinary attack"
_PHASE_TACTIC = "A stronger attack that a phase brings becomes the ordinary one."
_BETWEEN_TURNS_TACTIC = "Between the turns of others, each uses the strongest such attack that it can pay for."
_PARTY = {"focus": "the party focuses on one enemy", "spread": "the party spreads its attacks"}
_ENEMIES = {"focus": "the enemies focus on one target", "spread": "the enemies spread their attacks"}
_ORDERS = {
    "reroll": "Initiative is rolled each round, but the order is taken to stay as it is.",
    "picked": "You pick who is next, but the order is taken to stay as it is.",
}


def describe_tactic(request: ForecastRequest, is_whole_fight: bool = True) -> str:
    """Return the tactics that are on and that this fight calls for, in one line. It is empty if there are none."""
    tactics, called_for, sentences = request.tactics, request.tactics_called_for, []
    if is_whole_fight:
        sides = {_PARTY[tactics.party]: called_for.party, _ENEMIES[tactics.enemies]: called_for.enemies}
        if clauses := [text for text, matters in sides.items() if matters]:
            sentences.append(f"{', and '.join(clauses).capitalize()}.")
    deeds = ["uses its best ability"] if tactics.best_ability and called_for.best_ability else []
    if is_whole_fight and tactics.heals and called_for.heals:
        deeds.append("heals a friend who is low")
    if is_whole_fight and tactics.puts_out_fires and called_for.fires:
        deeds.append(f"acts to end {' or '.join(called_for.fires)}")
    if deeds:
        sentences.append(f"Each {join_names(deeds)}.")
    if called_for.best_ability and not tactics.best_ability:
        sentences += _plain_choice(request, is_whole_fight)
    if is_whole_fight and tactics.area_targets > 1 and called_for.areas:
        sentences.append(f"An area catches {tactics.area_targets}.")
    return " ".join(sentences)


def describe_unplayed(request: ForecastRequest) -> str:
    """Name a few of the abilities that a GM would use and a forecast does not, the enemies' first."""
    profiles = sorted(request.fight.profiles.values(), key=lambda profile: profile.side.is_friendly)
    names = dict.fromkeys(each.name for profile in profiles for each in profile.abilities if _is_unplayed(each))
    return f"Not played: {join_names(list(names))}." if names else ""


def _is_unplayed(ability: Ability) -> bool:
    if not isinstance(ability, Attack):
        return bool(ability.trigger or ability.is_limited)
    if ability.trigger:
        return not (ability.trigger == BETWEEN_TURNS and ability.is_offensive)
    return not (ability.is_offensive or is_played_heal(ability))


def _plain_choice(request: ForecastRequest, is_whole_fight: bool) -> Iterator[str]:
    attacks = [each for profile in request.fight.profiles.values() for each in profile.attacks if each.is_offensive]
    has_limited = any(attack.is_limited and not attack.trigger for attack in attacks)
    yield f"Each {_STRONGEST if has_limited else 'uses its first attack'}."
    if any(attack.phase and not (attack.is_limited or attack.trigger) for attack in attacks):
        yield _PHASE_TACTIC
    if is_whole_fight and any(attack.trigger == BETWEEN_TURNS for attack in attacks):
        yield _BETWEEN_TURNS_TACTIC


def describe_games(request: ForecastRequest) -> str:
    """Return how the choices are made that the games in this fight leave to the table."""
    rulesets = request.rulesets()
    notes = (rulesets[profile.ruleset].forecast.assumptions for profile in request.fight.profiles.values())
    return " ".join(note for note in dict.fromkeys(notes) if note)


def describe_first_order(request: ForecastRequest) -> str:
    """Return the turn order that is assumed for a fight that has none yet."""
    if request.goes_side_by_side:
        return "The whole party goes first, and then the enemies."
    return "Nobody has an initiative yet, so the sides alternate, the party first." if request.sides_alternate else ""


def turn_order_warnings(request: ForecastRequest) -> Iterator[str]:
    if warning := _ORDERS.get(request.rules.turn_order):
        yield warning
