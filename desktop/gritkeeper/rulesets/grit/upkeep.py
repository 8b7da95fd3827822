"""What changes the pools between hits: the reset, healing, repairs, edits and the GM's hand."""

from gritkeeper.domain.gauge import Dial
from gritkeeper.domain.play import but
from gritkeeper.domain.receipt import Step
from gritkeeper.domain.ruleset import Outcome
from gritkeeper.domain.values import LARGEST, Layer, Refusal
from gritkeeper.rulesets.grit.damage import reach_phase
from gritkeeper.rulesets.grit.models import GritTarget, Pools, Repair, Stats, next_ceiling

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
    step = Step(rule="Grit", layer="guard", before=pools.filled, after=0, text=text, brief=brief)
    return Outcome(but(pools, filled=0, ceiling=ceiling), (step,))


def _restored(label: str, layer: Layer, before: int, after: int) -> Step:
    text = f"{before} → {after}" if after != before else f"stays at {before}"
    return Step(
        rule=label, layer=layer, points=after - before, before=before, after=after, text=text, brief=f"{label} {text}"
    )


def heal(target: GritTarget, amount: int) -> Outcome[Pools]:
    before = target.pools.hits
    after = min(target.stats.hits, before + amount)
    steps = [_restored("HITS", "health", before, after)]
    if spare := before + amount - after:
        steps.append(Step(rule="Spare", points=spare, text=f"past the maximum of {target.stats.hits}"))
    return Outcome(but(target.pools, hits=after), tuple(steps))


def repair(target: GritTarget, action: Repair) -> Outcome[Pools]:
    stats = target.stats
    healed = heal(target, action.hits) if action.hits else Outcome(target.pools)
    mended = tuple(
        pool.value if action.amount is None else min(pool.value, value + action.amount)
        for pool, value in zip(stats.dr, target.pools.dr, strict=True)
    )
    steps = (
        _restored(label, "armor", before, after)
        for label, before, after in zip(stats.dr_labels, target.pools.dr, mended, strict=True)
    )
    return Outcome(but(healed.pools, dr=mended), (*steps, *healed.receipt))


def refit(target: GritTarget, stats: Stats) -> Pools:
    """What was lost stays lost, but an edit neither drops a combatant nor brings one back."""
    old, pools = target.stats, target.pools
    hits = max(1, stats.hits - (old.hits - pools.hits)) if pools.hits else 0
    worn = {label: pool.value - value for label, pool, value in zip(old.dr_labels, old.dr, pools.dr, strict=True)}
    dr = tuple(max(0, pool.value - worn.get(label, 0)) for label, pool in zip(stats.dr_labels, stats.dr, strict=True))
    fitted = but(
        pools,
        hits=hits,
        dr=dr,
        erosion=pools.erosion if stats.base_grit > 1 else 0,
        phase=pools.phase if stats.phases_in_turn == old.phases_in_turn else 0,
    )
    if stats.is_player or stats.base_grit != old.base_grit:
        ceiling = next_ceiling(stats, fitted)
        fitted = but(fitted, ceiling=ceiling, filled=min(pools.filled, ceiling))
    return reach_phase(stats, fitted).pools


def dials(target: GritTarget) -> tuple[Dial, ...]:
    stats, pools = target.stats, target.pools
    found = [Dial("HITS", pools.hits, stats.hits, "health")]
    found += [
        Dial(label, value, pool.value, "armor")
        for label, pool, value in zip(stats.dr_labels, stats.dr, pools.dr, strict=True)
    ]
    if not stats.is_player:
        found += [
            Dial(_FILLED, pools.filled, LARGEST, "guard", "Up to the ceiling"),
            Dial(_CEILING, pools.ceiling, LARGEST, "guard", "Until the next reset"),
            Dial(_EROSION, pools.erosion, max(LARGEST, pools.erosion), "guard", "Comes off the ceiling at each reset"),
        ]
    if stats.phases_in_turn:
        found.append(Dial(_PHASE, pools.phase, len(stats.phases), "guard"))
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
    return reach_phase(target.stats, pools) if pools.hits < target.pools.hits else Outcome(pools)
