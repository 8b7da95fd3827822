"""What a combatant has to spend in a turn: its Action, Maneuver and Reaction, and Strain."""

from gritkeeper.domain.damage.arithmetic import moved, remark
from gritkeeper.domain.ruleset.actions import GoNext, Outcome
from gritkeeper.domain.ruleset.display import Fact, QuickAction
from gritkeeper.domain.values import Refusal, copy_with
from gritkeeper.rulesets.stress_wounds.condition_ids import SHOCKED, STAGGERED, STUNNED
from gritkeeper.rulesets.stress_wounds.models import Pools, Strain, StressTarget

STRAIN_COST = 2
_TAKEN_BY = {"action": (STUNNED, STAGGERED), "maneuver": (STUNNED,), "reaction": (SHOCKED,)}


def _left(target: StressTarget, what: str) -> tuple[int, str]:
    """How many, and if none, why."""
    cause = next((condition.name for name in _TAKEN_BY[what] if (condition := target.find_condition(name))), "")
    return (0, cause) if cause else (getattr(target.pools, f"{what}s"), "spent")


def can_attack(target: StressTarget) -> bool:
    return not (target.pools.down or any(map(target.find_condition, _TAKEN_BY["action"])))


def deeds(target: StressTarget) -> tuple[QuickAction, ...]:
    if target.pools.down:
        return ()
    found = []
    for what in _TAKEN_BY:
        left, why = _left(target, what)
        label = what.capitalize() + (f" ×{left}" * (left > 1) if left else f": {why}")
        found.append(QuickAction(label, "spend", {"what": what}, left > 0, "Click once it is spent"))
    if target.stats.strain:
        affordable = target.pools.strain >= STRAIN_COST
        found.append(QuickAction(f"Extra Maneuver, {STRAIN_COST} Strain", "strain", {"use": "maneuver"}, affordable))
    return tuple(found)


def reaction(target: StressTarget) -> Fact:
    """It is spent on the turns of others."""
    left, why = _left(target, "reaction")
    return Fact(
        "Reaction", "ready" if left else why, QuickAction("Spend", "spend", {"what": "reaction"}, left > 0), True
    )


def start(pools: Pools) -> Outcome[Pools]:
    return Outcome(copy_with(pools, actions=1, maneuvers=1, reactions=1))


def spend(target: StressTarget, what: str) -> Outcome[Pools]:
    left, why = _left(target, what)
    if not left:
        raise Refusal(f"They have no {what.capitalize()}: {why}.")
    return Outcome(copy_with(target.pools, **{f"{what}s": left - 1}), (remark("Turn", what.capitalize()),))


def strain(pools: Pools, action: Strain) -> Outcome[Pools]:
    cost = action.cost if action.use == "technique" else STRAIN_COST
    if action.use == "seize" and pools.seized:
        raise Refusal("They have already Seized Initiative in this encounter.")
    if cost > pools.strain:
        raise Refusal(f"That costs {cost} Strain, and they have {pools.strain}.", "cost")
    seizes = action.use == "seize"
    bought = {"maneuver": "an extra Maneuver", "seize": "Seize Initiative", "technique": "a technique"}[action.use]
    after = copy_with(
        pools,
        strain=pools.strain - cost,
        maneuvers=pools.maneuvers + (action.use == "maneuver"),
        seized=pools.seized or seizes,
    )
    receipt = (remark("For", bought), moved("Strain", "guard", pools.strain, after.strain, None))
    return Outcome(after, receipt, effects=(GoNext(),) * seizes)
