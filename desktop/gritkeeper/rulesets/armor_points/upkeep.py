"""Between hits: healing, wounds and death saves, rests, repairs, new armor, and the GM's hand."""

from gritkeeper.domain.damage.arithmetic import moved, refitted, refitted_health, remark, restore
from gritkeeper.domain.damage.receipt import Offer, ReceiptStep
from gritkeeper.domain.names import counted
from gritkeeper.domain.ruleset.actions import Outcome, ReplaceStats
from gritkeeper.domain.ruleset.gauges import EditableValue
from gritkeeper.domain.values import MAX_NUMBER, Refusal, copy_with
from gritkeeper.rulesets.armor_points.models import SIZES, DeathSave, PointsTarget, Pools, Repair, Sizing, Stats

# By size: the AP added, and the percent added to the cost.
_SIZING = dict(zip(SIZES, [(0, -25), (0, -15), (0, 0), (4, 15), (8, 25), (12, 100), (24, 500)], strict=True))
_SMITH_HOURS = 2


def death_save_offer(pools: Pools) -> Offer | None:
    if not pools.death_saves_due:
        return None
    return Offer(text="is at 0 HP and wounded: death saves are due.", label="Death save", action="death_save")


def with_hp(pools: Pools, hp: int) -> Pools:
    return copy_with(pools, hp=hp, fate="unsettled", death_rolls=()) if hp else copy_with(pools, hp=0)


def heal(target: PointsTarget, amount: int) -> Outcome[Pools]:
    if target.pools.fate == "dead":
        step = ReceiptStep(
            rule="Dead", points=amount, text="healing does nothing", brief="dead: no effect", ruling=True
        )
        return Outcome(target.pools, (step,))
    hp, receipt = restore("HP", target.pools.hp, amount, target.stats.hp)
    return Outcome(with_hp(target.pools, hp), receipt)


def wound(target: PointsTarget, amount: int) -> Outcome[Pools]:
    before = target.pools
    after = copy_with(before, wounds=max(0, before.wounds + amount))
    step = moved("Wounds", "health", before.wounds, after.wounds, None)
    return Outcome(after, (step,), offer=None if before.death_saves_due else death_save_offer(after))


def death_save(target: PointsTarget, action: DeathSave) -> Outcome[Pools]:
    pools = target.pools
    if pools.hp:
        raise Refusal("Only one at 0 HP makes death saves, or is stable or dead.")
    steps = []
    if action.roll is not None:
        if not copy_with(pools, fate="unsettled").death_saves_due:
            raise Refusal("No death save is due without a wound.", "roll")
        pools = copy_with(pools, death_rolls=(*pools.death_rolls, action.roll))
        steps.append(remark("Death save", f"rolled {action.roll}"))
    if action.fate == "unsettled":
        steps.append(remark("Fate", "still in danger"))
    else:
        steps.append(ReceiptStep(rule="Fate", text="the GM's call", call_out=action.fate))
    return Outcome(copy_with(pools, fate=action.fate), tuple(steps))


def hourly(modifier: int) -> int:
    return max(0, 1 + modifier)


def _rate(rule: str, modifier: int, unit: str, hours: int) -> ReceiptStep:
    return remark(rule, f"{counted(hours, 'hour')} at {hourly(modifier)} {unit} an hour", ruling=modifier < -1)


def rest(target: PointsTarget, hours: int) -> Outcome[Pools]:
    if target.pools.death_saves_due:
        raise Refusal("Nobody can rest while their death saves are due.")
    healed = heal(target, hourly(target.stats.con) * hours)
    return Outcome(healed.pools, (_rate("Rest", target.stats.con, "HP", hours), *healed.receipt))


def repair(target: PointsTarget, action: Repair) -> Outcome[Pools]:
    stats, hours = target.stats, action.hours
    if action.fine_motor is None and target.pools.fate == "dead":
        raise Refusal("The dead mend nothing. Give the Fine Motor of whoever does.", "fine_motor")
    skill = stats.fine_motor if action.fine_motor is None else action.fine_motor
    ap, receipt = restore("AP", target.pools.ap, hourly(skill) * hours, stats.all_ap, "armor")
    return Outcome(copy_with(target.pools, ap=ap), (_rate("Repair", skill, "AP", hours), *receipt))


def quote(target: PointsTarget) -> str:
    return f"about {counted(target.stats.all_ap - target.pools.ap, 'coin')} and {_SMITH_HOURS} hours"


def smith(target: PointsTarget) -> Outcome[Pools]:
    full, left = target.stats.all_ap, target.pools.ap
    if left == full:
        raise Refusal("There is no AP to mend.")
    return Outcome(
        copy_with(target.pools, ap=full), (remark("Smith", quote(target)), moved("AP", "armor", left, full, None))
    )


def equip(target: PointsTarget, sizing: Sizing) -> Outcome[Pools]:
    stats, (more_ap, percent) = target.stats, _SIZING[sizing.size]
    ap, cost = sizing.ap + more_ap, sizing.cost * (100 + percent) // 100
    made = f"{sizing.size.capitalize()} {sizing.piece}: {ap} AP, {counted(cost, 'coin')}"
    fitting = SIZES[SIZES.index(stats.size) :][:2]
    if sizing.size not in fitting:
        wears = " or ".join(size.capitalize() for size in fitting)
        raise Refusal(f"{made}. It does not fit: a {stats.size.capitalize()} creature wears {wears}.")
    if ap > MAX_NUMBER:
        raise Refusal(f"{made}. AP must be at most {MAX_NUMBER:,}.")
    field, kept = ("ap", stats.shield_ap) if sizing.piece == "armor" else ("shield_ap", stats.ap)
    # The piece that is thrown away takes the damage with it.
    after = min(target.pools.ap, kept) + ap
    steps = (
        ReceiptStep(rule="Size", text=f"AP {more_ap:+}, cost {percent:+}%".replace("-", "−")),
        remark("It fits", made),
        moved("AP", "armor", target.pools.ap, after, None),
    )
    return Outcome(copy_with(target.pools, ap=after), steps, effects=(ReplaceStats(copy_with(stats, **{field: ap})),))


def refit(target: PointsTarget, stats: Stats) -> Pools:
    old, pools = target.stats, target.pools
    return copy_with(
        pools, hp=refitted_health(pools.hp, old.hp, stats.hp), ap=refitted(pools.ap, old.all_ap, stats.all_ap)
    )


def dials(target: PointsTarget) -> tuple[EditableValue, ...]:
    stats, pools = target.stats, target.pools
    return (
        EditableValue("HP", pools.hp, stats.hp, "health"),
        EditableValue("AP", pools.ap, stats.all_ap, "armor"),
        EditableValue("Wounds", pools.wounds, max(MAX_NUMBER, pools.wounds), "health"),
    )


def set_by_hand(target: PointsTarget, values: dict[str, int]) -> Outcome[Pools]:
    return Outcome(copy_with(with_hp(target.pools, values["HP"]), ap=values["AP"], wounds=values["Wounds"]))
