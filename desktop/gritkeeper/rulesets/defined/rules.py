"""Runs a game's refills, rules and checks."""

from collections.abc import Iterable
from functools import lru_cache

from gritkeeper.definitions.field_types import fill_in
from gritkeeper.definitions.model import Change, GameCheck, Rule, label_of
from gritkeeper.definitions.names import ROLL, TOTAL, names_given_by
from gritkeeper.definitions.wording import Wording
from gritkeeper.domain.damage.arithmetic import note_step
from gritkeeper.domain.damage.receipt import CHECK_PREFIX, NOTE_ACTION, Offer
from gritkeeper.domain.damage.roll_spec import RollSpec
from gritkeeper.domain.effects.text import read_condition_text
from gritkeeper.domain.ruleset.actions import EndConcentration, InflictCondition, Remind, RemoveConditions
from gritkeeper.domain.ruleset.shared_actions import CONCENTRATING
from gritkeeper.domain.values import MAX_NUMBER, Refusal
from gritkeeper.rulesets.defined.dice import dice_of_check
from gritkeeper.rulesets.defined.models import MakeCheck
from gritkeeper.rulesets.defined.state import State


def set_own_name(state: State, name: str, value: int) -> None:
    """Give a value to a name of ours, such as `roll`, unless the game has taken that name for itself."""
    if name not in state.program.game_names:
        state.values[name] = value


def refill(state: State, time: str) -> None:
    values = state.values
    for pool in state.program.refills.get(time, ()):
        by = pool.stat.refill_by
        state.set_pool(pool, values[pool.id] + by.whole(values) if by else values[pool.max], cause="refills")


def run_rules(state: State, time: str) -> None:
    apply_changes(state, state.program.rules.get(time, ()))


def apply_changes(state: State, changes: Iterable[Change]) -> None:
    values = state.values
    for change in changes:
        if change.only_if and not change.only_if.exact(values):
            continue
        first = len(state.steps)
        state.set_pools({id_: expression.whole(values) for id_, expression in change.set.items()}, change.label)
        if change.label and len(state.steps) > first:
            state.steps[first].brief = f"{change.label}: {state.steps[first].brief}"
        for text in change.give:
            state.consequences.append(InflictCondition(text))
            _note_condition(state, read_condition_text(text).head, is_held=True)
        for name in change.clear:
            _clear(state, name)
        if change.ends_concentration:
            _end_concentration(state)
        if change.remind:
            text = fill_in(change.remind, values)
            offer = Offer(text=f"· {text}", label="Done", action=NOTE_ACTION, ability=text)
            state.consequences.append(Remind(text, offer))
        if isinstance(change, Rule) and change.check:
            _call_for_check(state, change.check)


def follow_empty_pools(state: State) -> None:
    """Give the condition of each pool that this action has run out, and end that of each that it has brought back."""
    values, pools = state.values, state.program.pools_with_conditions
    for pool in pools:
        text = pool.stat.at_zero
        if values[pool.id] <= 0 < values[pool.before]:
            state.consequences.append(InflictCondition(text))
            _note_condition(state, read_condition_text(text).head, is_held=True)
        elif values[pool.before] <= 0 < values[pool.id]:
            is_still_due = any(
                other.stat.at_zero == text and values[other.id] <= 0 < values[other.max] for other in pools
            )
            for name in () if is_still_due else names_given_by(text):
                _clear(state, name)


def _note_condition(state: State, text: str, is_held: bool) -> None:
    """Let the later rules see that the condition has come or gone. The text may end with an amount."""
    names = (text.lower(), text.lower().rpartition(" ")[0])
    for key, name in state.program.conditions.items():
        if name.lower() in names:
            state.values[key] = int(is_held)


def _clear(state: State, name: str) -> None:
    removed = [each for one in state.consequences if isinstance(one, RemoveConditions) for each in one.conditions]
    named = (each for each in state.target.conditions if each.is_named(name) or each.counts_as(name))
    state.consequences[:] = [each for each in state.consequences if not _gives(each, name)]
    if held := tuple(each for each in named if each not in removed):
        state.consequences.append(RemoveConditions(held, "ends"))
    _note_condition(state, name, is_held=False)


def _gives(consequence: object, name: str) -> bool:
    head = read_condition_text(consequence.name).head.lower() if isinstance(consequence, InflictCondition) else None
    return head is not None and name.lower() in (head, head.rpartition(" ")[0])


def _end_concentration(state: State) -> None:
    _clear(state, CONCENTRATING)
    state.consequences.append(EndConcentration())


def _within_range(number: int) -> int:
    return max(-MAX_NUMBER, min(MAX_NUMBER, number))


def is_due(state: State, check: GameCheck) -> bool:
    return not state.is_dead and (check.when is None or state.holds(check.when))


def require_rest_allowed(state: State, id_: str) -> None:
    game = state.program.game
    if (when := game.rests[id_].when) and not state.holds(when):
        raise Refusal(f"The rest “{label_of(id_, game.rests[id_])}” can be taken only if {Wording(game).test(when)}.")


def _describe_goal(state: State, check: GameCheck, against: int) -> str:
    if check.under:
        return f"{against} or less"
    return f"DC {against}" if state.program.game.saves else f"{against} or more"


def _bonus_of(state: State, check: GameCheck) -> int:
    return _within_range(check.bonus.whole(state.values) + (state.values[check.stat] if check.stat else 0))


def _call_for_check(state: State, id_: str) -> None:
    check = state.program.game.checks[id_]
    if not is_due(state, check):
        return
    against, dice = _within_range(check.against.whole(state.values)), dice_of_check(state, check)
    label, goal = label_of(id_, check), _describe_goal(state, check, against)
    text, offer = _offer_of_check(id_, label, goal, against, dice, _bonus_of(state, check), check.concentration)
    needs_concentration = check.concentration and not state.target.find_condition(CONCENTRATING)
    state.consequences.append(Remind(text, offer, needs_concentration))


@lru_cache(256)  # every hit may call for a check, and a forecast resolves thousands
def _offer_of_check(
    id_: str, label: str, goal: str, against: int, dice: RollSpec, bonus: int, needs_concentration: bool
) -> tuple[str, Offer]:
    subject = f"{label}: {goal}"
    text = f"{subject}, on {dice._replace(bonus=bonus).notation}"
    return text, Offer(
        text=f"· {text}",
        label=label,
        action=CHECK_PREFIX + id_,
        inputs={"against": against},
        ability=subject,
        dice=dice.notation,
        needs_concentration=needs_concentration,
    )


def make_check(state: State, action: MakeCheck) -> str:
    """Judge the roll, and apply what follows from it. Return the `ability` of the offer that it answers."""
    check, values = state.program.game.checks[action.check_id], state.values
    label, dice = label_of(action.check_id, check), dice_of_check(state, check)
    if not is_due(state, check):
        raise Refusal(f"“{label}” is not due{': they are dead' if state.is_dead else ''}.")
    bonus = _bonus_of(state, check)
    if action.roll is not None:
        # A statblock's dice may have been edited or corrected since they were rolled.
        if not (action.roll >= 0 if check.stat or check.wild_die else dice.can_show(action.roll)):
            top = "up" if dice.highest is None else f"to {dice.highest}"
            raise Refusal(f"{dice.notation} rolls from {dice.lowest} {top}.", "roll")
        roll, total = action.roll, action.roll + bonus if action.total is None else action.total
    elif action.total is not None:
        roll, total = action.total - bonus, action.total
    else:
        raise Refusal(f"“{label}” needs a roll or a total.", "roll")
    against = _within_range(check.against.whole(values)) if action.against is None else action.against
    passes = total <= against if check.under else total >= against
    goal = _describe_goal(state, check, against)
    state.steps.append(note_step(label, f"{total} {'passes' if passes else 'fails'} ({goal})"))
    set_own_name(state, ROLL, roll)
    set_own_name(state, TOTAL, total)
    apply_changes(state, check.on_pass if passes else check.on_fail)
    if check.concentration and not passes:
        _end_concentration(state)
    return f"{label}: {goal}"
