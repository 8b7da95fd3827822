"""A hit, part by part: ablative armor, deflection, interactions, the minimum, then HP."""

from dataclasses import replace

from gritkeeper.domain.damage.arithmetic import FOR_NOTHING, lose, moved
from gritkeeper.domain.damage.hit import Hit, Part, total
from gritkeeper.domain.damage.receipt import ReceiptStep
from gritkeeper.domain.ruleset.actions import Outcome
from gritkeeper.domain.values import copy_with
from gritkeeper.rulesets.typed_damage.equipment import deflection, is_in_use
from gritkeeper.rulesets.typed_damage.interactions import Interaction, in_force, interaction
from gritkeeper.rulesets.typed_damage.models import AttackRoll, House, Pools, TypedTarget

TO_HIT = 11


def attack(house: House, target: TypedTarget, roll: AttackRoll) -> Outcome[Pools]:
    defence = target.effective("defence") if roll.defence is None else roll.defence
    result = roll.d20 + roll.stat - defence + roll.modifier
    natural = roll.d20 in (1, 20)
    hits = roll.d20 == 20 if natural else result >= TO_HIT
    verdict = "hits" if hits else "misses"
    terms = "".join(f" {'−' if term < 0 else '+'} {abs(term)}" for term in (roll.stat, -defence, roll.modifier) if term)
    summed = f"{roll.d20}{terms} = {result}, which" if terms else f"a roll of {result}"
    brief = f"{f'a natural {roll.d20}' if natural else summed} {verdict}"
    text = brief if natural else f"{roll.d20}{terms}{f' = {result}' * bool(terms)} against {TO_HIT}: {verdict}"
    step = ReceiptStep(rule="Attack", layer="guard", points=0 if hits else total(roll.hit), text=text, brief=brief)
    outcome = hit(house, target, roll.hit) if hits else Outcome(target.pools, landed=False)
    return replace(outcome, receipt=(step, *outcome.receipt))


def hit(house: House, target: TypedTarget, parts: Hit, is_tick: bool = False) -> Outcome[Pools]:
    if not target.pools.hp:
        return unchanged_by(target, total(parts))
    if not total(parts):
        return Outcome(target.pools, (FOR_NOTHING,))
    passage = _Passage(house, target, is_tick, several=sum(part.amount > 0 for part in parts) > 1)
    for part in parts:
        if part.amount:
            passage.take(part)
    return passage.outcome()


def unchanged_by(target: TypedTarget, points: int) -> Outcome[Pools]:
    return Outcome(
        target.pools, (ReceiptStep(rule="Dead", points=points, text="nothing changes", brief="dead: no effect"),)
    )


class _Passage:
    def __init__(self, house: House, target: TypedTarget, is_tick: bool, several: bool) -> None:
        self.house, self.target, self.is_tick, self.several = house, target, is_tick, several
        self.abilities = in_force(target)
        self.ablative = list(target.pools.ablative)
        self.skips_armor = is_tick and not house.ticks_meet_armor
        self.deflection = 0 if self.skips_armor else deflection(house, target)
        self.harm = self.healing = 0
        self.owes_minimum = False
        self.steps = (
            [ReceiptStep(rule="Tick", text="skips ablative and deflection", ruling=True)] if self.skips_armor else []
        )

    def take(self, part: Part) -> None:
        left = part.amount if self.skips_armor else self._soak(part)
        meets = interaction(self.house, self.abilities, part.type)
        self.owes_minimum |= not meets.harmless and (left > 0 or not self.house.ablative_stops_all)
        if not left:
            return
        # In hundredths, so that nothing is rounded until the end. The receipt shows whole points on the way.
        exact = left * (100 - self.deflection)
        shown = exact // 100
        if self.deflection:
            text = f"{self.deflection}% of {Part(amount=left, type=part.type)} leaves {exact / 100:.10g}"
            brief = f"deflects {Part(amount=left - shown, type=part.type if self.several else None)}" * (left > shown)
            self.steps.append(
                ReceiptStep(rule="Deflection", layer="armor", points=left - shown, text=text, brief=brief)
            )
        self.harm += self._interact(meets, part.type or "", exact)

    def _soak(self, part: Part) -> int:
        left, stats = part.amount, self.target.stats
        for at, label in enumerate(stats.ablative_labels):
            if not is_in_use(self.house, self.target, stats.ablative[at].name):
                continue
            before = self.ablative[at]
            if soaked := min(left, before):
                left, self.ablative[at] = left - soaked, before - soaked
                step = moved(label, "guard", before, before - soaked, soaked)
                self.steps.append(
                    replace(step, text=f"soaks {part.type or 'untyped'}, {step.text}") if self.several else step
                )
        return left

    def _interact(self, meets: Interaction, type_: str, exact: int) -> int:
        """Gives the harm."""
        shown = exact // 100
        if meets.absorbs is not None:
            healing = exact * meets.absorbs // 10_000
            harm = 0 if meets.immune else exact * (100 - meets.absorbs) // 10_000
            self.healing += healing
            rule, names, brief = "Absorbs", meets.names("absorb", "immune"), f"absorbs {healing} {type_}"
        elif meets.immune:
            harm = 0
            rule, names, brief = "Immune", meets.names("immune"), f"{'muted, ' * self.is_tick}immune to {type_}"
        elif meets.abilities:
            harm = exact * (100 + meets.net) // 10_000
            rule, names = "Vulnerable" if meets.net > 0 else "Resistant", meets.names("resist", "vulnerable")
            brief = f"{type_} {meets.net:+}%".replace("-", "−") * bool(meets.net)
        else:
            return shown
        self.steps.append(
            ReceiptStep(rule=rule, points=shown - harm, text=f"{type_}: {meets}, by {names}", brief=brief)
        )
        return harm

    def outcome(self) -> Outcome[Pools]:
        stats, before = self.target.stats, self.target.pools.hp
        if self.owes_minimum and not self.harm:
            self.harm = 1
            self.steps.append(
                ReceiptStep(rule="Minimum", points=-1, text="every hit deals 1", brief="the minimum of 1")
            )
        healed = min(stats.hp, before + self.healing)
        if self.healing:
            step = moved("HP", "health", before, healed, None)
            self.steps.append(replace(step, text=f"heals {self.healing} first, {step.text}", ruling=self.harm > 0))
        hp, lost = lose("HP", healed, self.harm, "dead")
        if 0 < hp <= stats.faints_at < before:
            lost = (replace(lost[0], call_out="unconscious"),)
        if self.harm or not self.healing:
            self.steps += lost
        return Outcome(copy_with(self.target.pools, hp=hp, ablative=tuple(self.ablative)), tuple(self.steps))
