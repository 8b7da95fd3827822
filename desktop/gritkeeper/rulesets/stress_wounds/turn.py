"""What a combatant has to spend in a turn: its Action, Maneuver and Reaction, and Strain."""

from gritkeeper.domain.damage.arithmetic import gauge_step, note_step
from gritkeeper.domain.ruleset.actions import GoNext, Outcome
from gritkeeper.domain.values import Refusal, copy_with
from gritkeeper.rulesets.stress_wounds.condition_ids import SHOCKED, STAGGERED, STUNNED
from gritkeeper.rulesets.stress_wounds.models import STRAIN, Pools, Strain, StressTarget

STRAIN_COST = 2  # of an extra Maneuver, and of Seizing Initiative
BLOCKING_CONDITIONS = {"action": (STUNNED, STAGGERED), "maneuver": (STUNNED,), "reaction": (SHOCKED,)}


def available(target: StressTarget, what: str) -> tuple[int, str]:
    """Return how many of "action", "maneuver" or "reaction" the combatant has, and the reason to give if it is 0."""
    for id_ in BLOCKING_CONDITIONS[what]:
        if condition := target.find_condition(id_):
            return 0, condition.name
    return getattr(target.pools, f"{what}s"), "spent"


def start(pools: Pools) -> Outcome[Pools]:
    return Outcome(copy_with(pools, actions=1, maneuvers=1, reactions=1))


def spend(target: StressTarget, what: str) -> Outcome[Pools]:
    left, reason = available(target, what)
    if not left:
        raise Refusal(f"They have no {what.capitalize()}: {reason}.")
    return Outcome(copy_with(target.pools, **{f"{what}s": left - 1}), (note_step("Turn", what.capitalize()),))


def spend_strain(pools: Pools, action: Strain) -> Outcome[Pools]:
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
        maneuvers=pools.maneuvers + 1 if action.use == "maneuver" else pools.maneuvers,
        seized=pools.seized or seizes,
    )
    receipt = (note_step("For", bought), gauge_step(STRAIN, "guard", pools.strain, after.strain, None))
    return Outcome(after, receipt, consequences=(GoNext(),) if seizes else ())
