"""What changes the pools between hits: the reset, healing, repairs, edits and the GM's hand."""

from gritkeeper.domain.damage.arithmetic import refitted_health, restore
from gritkeeper.domain.damage.receipt import ReceiptStep
from gritkeeper.domain.ruleset.actions import Outcome
from gritkeeper.domain.ruleset.gauges import EditableValue
from gritkeeper.domain.values import MAX_NUMBER, Refusal, copy_with
from gritkeeper.rulesets.grit.damage import reach_phase
from gritkeeper.rulesets.grit.models import GritTarget, Pools, Repair, Stats, base_in_force, next_ceiling

_FILLED, _CEILING, _EROSION, _PHASE = "Grit filled", "Grit ceiling", "Grit erosion", "Phases reached"


def whole(stats: Stats) -> Pools:
    return Pools(hits=stats.hits, dr=tuple(pool.value for pool in stats.dr), ceiling=stats.base_grit)


def reset(target: GritTarget) -> Outcome[Pools]:
    if target.stats.is_player:
        return Outcome(target.pools)
    pools = target.pools
    ceiling = next_ceiling(target.stats, pools)
    text = "resets" + f", ceiling {pools.ceiling} → {ceiling}" * (ceiling != pools.ceiling)
    worth_a_mention = pools.hits and (pools.filled or ceiling != pools.ceiling)
    brief = f"Grit {text}" if worth_a_mention else ""
    step = ReceiptStep(rule="Grit", layer="guard", before=pools.filled, after=0, text=text, brief=brief)
    return Outcome(copy_with(pools, filled=0, ceiling=ceiling, base_until_reset=None), (step,))


def after_the_fight(target: GritTarget) -> Outcome[Pools]:
    return Outcome(copy_with(whole(target.stats), hits=target.pools.hits, dr=target.pools.dr))


def heal(target: GritTarget, amount: int) -> Outcome[Pools]:
    hits, receipt = restore("HITS", target.pools.hits, amount, target.stats.hits)
    return Outcome(copy_with(target.pools, hits=hits), receipt)


def repair(target: GritTarget, action: Repair) -> Outcome[Pools]:
    stats = target.stats
    healed = heal(target, action.hits) if action.hits else Outcome(target.pools)
    mended = [
        restore(label, value, pool.value - value if action.amount is None else action.amount, pool.value, "armor")
        for label, pool, value in zip(stats.dr_labels, stats.dr, target.pools.dr, strict=True)
    ]
    steps = (receipt[0] for _, receipt in mended)
    return Outcome(copy_with(healed.pools, dr=tuple(value for value, _ in mended)), (*steps, *healed.receipt))


def refit(target: GritTarget, stats: Stats) -> Pools:
    old, pools = target.stats, target.pools
    hits = refitted_health(pools.hits, old.hits, stats.hits)
    worn = {label: pool.value - value for label, pool, value in zip(old.dr_labels, old.dr, pools.dr, strict=True)}
    dr = tuple(max(0, pool.value - worn.get(label, 0)) for label, pool in zip(stats.dr_labels, stats.dr, strict=True))
    fitted = copy_with(
        pools,
        hits=hits,
        dr=dr,
        erosion=pools.erosion if stats.base_grit > 1 else 0,
        phase=pools.phase if stats.phases_in_turn == old.phases_in_turn else 0,
    )
    if stats.is_player or stats.base_grit != old.base_grit:
        ceiling = next_ceiling(stats, fitted)
        fitted = copy_with(fitted, ceiling=ceiling, filled=min(pools.filled, ceiling), base_until_reset=None)
    return reach_phase(stats, fitted).pools


def dials(target: GritTarget) -> tuple[EditableValue, ...]:
    stats, pools = target.stats, target.pools
    found = [EditableValue("HITS", pools.hits, stats.hits, "health")]
    found += [
        EditableValue(label, value, pool.value, "armor")
        for label, pool, value in zip(stats.dr_labels, stats.dr, pools.dr, strict=True)
    ]
    if not stats.is_player:
        found += [
            EditableValue(_FILLED, pools.filled, MAX_NUMBER, "guard", "Up to the ceiling"),
            EditableValue(_CEILING, pools.ceiling, MAX_NUMBER, "guard", "Until the next reset"),
            EditableValue(
                _EROSION, pools.erosion, max(MAX_NUMBER, pools.erosion), "guard", "Comes off the ceiling at each reset"
            ),
        ]
    if stats.phases_in_turn:
        found.append(EditableValue(_PHASE, pools.phase, len(stats.phases), "guard"))
    return tuple(found)


def set_by_hand(target: GritTarget, values: dict[str, int]) -> Outcome[Pools]:
    pools = Pools(
        hits=values["HITS"],
        dr=tuple(values[label] for label in target.stats.dr_labels),
        filled=values.get(_FILLED, 0),
        ceiling=values.get(_CEILING, 0),
        erosion=values.get(_EROSION, 0),
        phase=values.get(_PHASE, 0),
    )
    if pools.filled > pools.ceiling:
        raise Refusal(f"{_FILLED} cannot be above the ceiling of {pools.ceiling}.", _FILLED)
    if pools.phase != target.pools.phase or target.pools.base_until_reset is not None:
        pools = copy_with(pools, base_until_reset=base_in_force(target.stats, target.pools))
    return reach_phase(target.stats, pools) if pools.hits < target.pools.hits else Outcome(pools)
