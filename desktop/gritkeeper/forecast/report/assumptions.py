"""Says how a forecast makes the choices that a GM would make. Each sentence appears only if the fight calls for it."""

from collections.abc import Iterator

from gritkeeper.forecast.request import ForecastRequest

_TACTIC = "Each uses its strongest limited attack while it can pay, and otherwise its ordinary attack."
_PHASE_TACTIC = "A stronger attack that a phase brings becomes the ordinary one."
_BETWEEN_TURNS_TACTIC = "Between the turns of others, each uses the strongest such attack that it can pay for."
_ORDERS = {
    "reroll": "Initiative is rolled each round, but the order is taken to stay as it is.",
    "picked": "You pick who is next, but the order is taken to stay as it is.",
}


def describe_tactic(request: ForecastRequest, is_whole_fight: bool = True) -> str:
    """Return how the attacks are chosen, or nothing if every combatant always makes the same ones."""
    choices = request.attack_choices.values()
    sentences = [_TACTIC] if any(choice.limited for choice in choices) else []
    if any(attack.phase and not attack.is_limited for choice in choices for attack in choice.used.values()):
        sentences.append(_PHASE_TACTIC)
    if is_whole_fight and any(choice.acts_between_turns for choice in choices):
        sentences.append(_BETWEEN_TURNS_TACTIC)
    return " ".join(sentences)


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
