"""What changes the pools between hits: the Grit meter's reset, healing and repairs."""

from gritkeeper.domain.damage.arithmetic import restore_pool
from gritkeeper.domain.damage.receipt import ReceiptStep
from gritkeeper.domain.ruleset.actions import Outcome
from gritkeeper.domain.values import copy_with
from gritkeeper.rulesets.grit.models import GRIT, HITS, GritTarget, Pools, Repair, with_next_ceiling


def reset_grit(target: GritTarget) -> Outcome[Pools]:
    if target.stats.is_player:
        return Outcome(target.pools)
    pools, after = target.pools, with_next_ceiling(target)
    ceiling = after.ceiling
    text = "resets" if ceiling == pools.ceiling else f"resets, ceiling {pools.ceiling} → {ceiling}"
    is_worth_logging = pools.hits and (pools.filled or ceiling != pools.ceiling)
    brief = f"Grit {text}" if is_worth_logging else ""
    step = ReceiptStep(rule=GRIT, layer="guard", before=pools.filled, after=0, text=text, brief=brief)
    return Outcome(copy_with(after, filled=0), (step,))


def heal(target: GritTarget, amount: int) -> Outcome[Pools]:
    hits, receipt = restore_pool(HITS, target.pools.hits, amount, target.effective("hits"))
    return Outcome(copy_with(target.pools, hits=hits), receipt)


def repair(target: GritTarget, action: Repair) -> Outcome[Pools]:
    dr, steps = [], []
    for id_, pool, value in zip(target.stats.dr_ids, target.stats.dr, target.pools.dr, strict=True):
        amount = pool.value - value if action.amount is None else action.amount
        repaired, (step, *_surplus) = restore_pool(id_, value, amount, pool.value, "armor")
        dr.append(repaired)
        steps.append(step)
    healed = heal(target, action.hits) if action.hits else Outcome(target.pools)
    return Outcome(copy_with(healed.pools, dr=tuple(dr)), (*steps, *healed.receipt))
