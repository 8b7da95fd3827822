"""The hit, volley, condition or ability that the GM is dragging or typing. Each `colour` is a key of `COLOUR`."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from random import Random
from typing import ClassVar

from gritkeeper.campaign.scene import Scene
from gritkeeper.dice.rolling import Roll, dice_only, roll
from gritkeeper.domain.abilities import Ability, Attack
from gritkeeper.domain.commands.abilities import UseAbility
from gritkeeper.domain.commands.conditions import ApplyCondition
from gritkeeper.domain.commands.damage import DamageTarget, DealDamage, RunAction
from gritkeeper.domain.damage.hit import Hit, describe_hit, halved_hit, hit_total
from gritkeeper.domain.effects.text import NO_DETAILS, Details
from gritkeeper.domain.fight.state import is_group_key
from gritkeeper.domain.fight.weapons import likely_weapons
from gritkeeper.domain.names import join_nonempty
from gritkeeper.domain.ruleset import uses
from gritkeeper.domain.ruleset.conditions import Duration
from gritkeeper.domain.ruleset.prompts import IncomingHit, Plan
from gritkeeper.domain.values import MAX_NUMBER, Inputs, copy_with
from gritkeeper.pending.hit_marks import marks_for


def _describe_parts(hit: Hit) -> str:
    """Say "untyped" beside parts that have a type, since "9 fire + 3" reads as 12 fire."""
    if len(hit) < 2:
        return describe_hit(hit)
    return " + ".join(str(part) if part.type else f"{part} untyped" for part in hit)


@dataclass(frozen=True)
class PendingHit:
    """An amount of damage or healing, with all that has been marked and answered for it so far."""

    roll: Roll | None  # None until the player who rolls it calls the total
    by: int | None  # the attacker; None is the environment
    attack: Attack | None = None
    marks: Inputs = field(default_factory=dict)  # the action's inputs that were set in the tray
    halved: frozenset[int] | None = frozenset()  # the targets that take half; None means all of them
    mark_words: tuple[str, ...] = ()  # the marks, as text for the caption
    as_attack: bool = False  # the GM marked an amount as an attack, so the target may defend
    direct: bool = False  # the GM marked it as plain damage, with no roll to hit or to defend
    heals: bool = False
    temp: Duration | None = None  # if this is set, the healing is temporary health that lasts this long
    pierce: int = 0  # as typed after an amount; an attack's own pierce comes with its plan
    continues: bool = False  # it is a later attack of one action, which has been paid for
    lacks_type: bool = False  # it was typed with no damage type
    possible_types: tuple[str | None, ...] = ()  # set while the GM still has to say which damage type it has
    seed: int = 0  # for the rolls that its prompt makes, so that reopening the prompt gives the same ones
    volley_position: str = ""  # such as "2 of 5"; empty unless it is part of a volley
    answers: Mapping[int, Inputs] = field(default_factory=dict)  # what the GM has entered in prompts, by target
    answer_faces: Mapping[int, str] = field(default_factory=dict)  # the dice that the app rolled for those

    @property
    def colour(self) -> str:
        return "health" if self.heals else "guard"

    @property
    def formula(self) -> str:
        """The dice of its attack. A weapon that is marked Heal gives its damage alone, without any roll to hit."""
        assert self.attack is not None
        return self.attack.damage if self.heals else self.attack.formula

    @property
    def percent(self) -> int:
        """How much of each target's maximum health it heals, besides its roll."""
        return self.attack.percent if self.attack else self.roll.percent if self.roll else 0

    @property
    def type(self) -> str | None:
        """The type and tags of its first part."""
        return (" ".join(self.roll.hit[0].type_and_tags) or None) if self.roll else None

    @property
    def caption(self) -> str:
        texts = [self.attack.name] if self.attack else []
        if self.roll is None:
            texts.append("healing to come" if self.heals else "total to come")
        else:
            total = str(hit_total(self.roll.hit))
            if self.percent:
                total = f"{total} + {self.percent}%".removeprefix("0 + ")
            healing = f"{total} temporary" if self.temp else f"Heal {total}"
            texts.append(healing if self.heals else _describe_parts(self.roll.hit))
        if pierce := self.pierce or (self.attack.pierce if self.attack else 0):
            texts.append(f"pierce {pierce}")
        if self.as_attack and not self.direct:
            texts.append("attack")
        return " · ".join([*texts, *self.mark_words])

    def with_type(self, type_: str | None) -> "PendingHit":
        """Return the hit with this damage type, which may be followed by tags. The hit must have only one part."""
        assert self.roll is not None
        first, *tags = type_.split() if type_ else [None]
        hit = (copy_with(self.roll.hit[0], type=first, tags=tuple(tags)),)
        formula = tuple(replace(part, type=first, tags=hit[0].tags) for part in self.roll.formula)
        return replace(self, roll=replace(self.roll, hit=hit, formula=formula), possible_types=())

    def full_caption(self, scene: Scene) -> str:
        text = f"{self.attack.name} · {self.formula}" if self.attack and not self.roll else self.caption
        if self.volley_position:
            text += f"  ({self.volley_position})"
        if self.roll and self.roll.explosions:
            text += f" · rolled {self.roll.faces}"
        if self.by is None:
            return text
        name = scene.fight.profiles[self.by].name
        can_attack = scene.ruleset_of(self.by).can_attack(scene.fight.target(self.by))
        return f"{name}: {text}" if can_attack else f"{name}, who cannot act: {text}"

    def with_answer(self, who: int, inputs: Inputs) -> "PendingHit":
        return replace(self, answers={**self.answers, who: self.answers.get(who, {}) | inputs})

    def with_usual_answers(self, who: int, plan: Plan) -> "PendingHit":
        """Return the hit with the answers that the prompt for this plan would start with."""
        asked = (
            each for each in plan.fields if len(each.path) == 1 and not (each.omit_if_unchanged or each.is_inactive)
        )
        usual = {each.path[0]: each.initial for each in asked if each.initial}
        return self.with_answer(who, usual | self.answers.get(who, {})) if usual else self

    def _marked_inputs(self, scene: Scene, who: int) -> Inputs:
        marks = marks_for(scene.ruleset_of(who), self.marks)
        return marks | {"pierce": self.pierce} if self.pierce else marks

    def _is_halved_for(self, who: int) -> bool:
        return self.halved is None or who in self.halved

    def plan_for(self, scene: Scene, who: int) -> Plan:
        if self.heals:
            return Plan("heal")
        fight, hit = scene.fight, self.roll.hit if self.roll else None
        incoming = IncomingHit(
            hit=halved_hit(hit) if hit and self._is_halved_for(who) else hit,
            inputs=self._marked_inputs(scene, who) | self.answers.get(who, {}),
            attack=self.attack,
            attacker=None if self.by is None else fight.target(self.by),
            as_attack=self.as_attack,
            weapons=() if self.attack else likely_weapons(scene.rulesets, scene.fight, self.by, self.type),
            direct=self.direct,
        )
        return scene.ruleset_of(who).plan(fight.target(who), incoming)

    def _damage_target(self, scene: Scene, who: int) -> DamageTarget:
        plan = self.plan_for(scene, who)
        action_fields = scene.ruleset_of(who).actions[plan.action].model.model_fields
        marks = {key: value for key, value in self._marked_inputs(scene, who).items() if key in action_fields}
        if plan.explosions_input and self.roll and self.roll.explosions:
            marks.setdefault(plan.explosions_input, self.roll.explosions)
        if plan.extra_dice_input and self.roll and (dice := dice_only(self.roll.formula)):
            marks[plan.extra_dice_input] = [part.model_dump(mode="json") for part in roll(dice, Random(~self.seed)).hit]
        pierce = {"pierce": marks["pierce"]} if "pierce" in marks else {}  # the GM's own replaces the attack's
        return DamageTarget(
            who=who,
            half=self._is_halved_for(who),
            action=plan.action,
            inputs=marks | plan.inputs | pierce | self.answers.get(who, {}),
            inflicts=self.attack.condition if self.attack and plan.applies_condition else "",
            rolled=self.answer_faces.get(who, ""),
        )

    def to_command(self, scene: Scene, targets: Sequence[int]) -> DealDamage | RunAction:
        assert self.roll is not None
        weapon = self.attack.name if self.attack else ""
        if self.heals:
            duration = self.temp.model_dump(include={"turns", "rounds"}, exclude_none=True) if self.temp else {}
            return RunAction(
                action="temp" if self.temp else "heal",
                targets=tuple(targets),
                inputs={"amount": min(hit_total(self.roll.hit), MAX_NUMBER), **duration},
                percent=self.percent,
                rolled=self.roll.faces,
                by=self.by if self.attack else None,
                weapon=weapon,
                inflicts=self.attack.condition if self.attack and self.attack.heals else "",
            )
        damage_targets = tuple(self._damage_target(scene, who) for who in targets)
        return DealDamage(
            targets=damage_targets,
            hit=self.roll.hit,
            by=self.by,
            weapon=weapon,
            rolled=self.roll.faces,
            continues=self.continues,
        )


@dataclass(frozen=True)
class PendingVolley:
    """Several attacks, by one combatant or by several. `ActiveVolley` deals each as a command of its own."""

    colour: ClassVar[str] = "guard"

    hits: tuple[PendingHit, ...]
    group_row: int | None = None  # the row key of the target group, if each attack picks a member when it is dealt

    @property
    def caption(self) -> str:
        first = self.hits[0].attack
        if first and self.is_one_action and all(hit.attack == first for hit in self.hits):
            return f"{first.name} × {len(self.hits)}"
        return f"{len(self.hits)} attacks in turn"

    @property
    def is_one_action(self) -> bool:
        return all(hit.continues for hit in self.hits[1:])


@dataclass(frozen=True)
class PendingCondition:
    colour: ClassVar[str] = "chip_text"

    name: str
    amount: int | None
    by: int | None
    tag: str | None = None
    details: Details = NO_DETAILS

    @property
    def caption(self) -> str:
        head = " ".join(str(part) for part in (self.name, self.amount, self.tag) if part is not None)
        details = self.details.describe()
        return details if details.startswith(head) else join_nonempty(": ", head, details)

    def is_complete(self, scene: Scene, targets: Sequence[int]) -> bool:
        """Return whether it has the amount or the tag that any target's catalogue asks for."""
        needs = {scene.ruleset_of(who).catalogue.kind_named(self.name).needs for who in targets}
        has_amount = self.amount is not None or bool(self.details.effect.damage)
        return ("tag" not in needs or bool(self.tag)) and ("amount" not in needs or has_amount)

    def to_command(self, scene: Scene, targets: Sequence[int]) -> ApplyCondition:
        return ApplyCondition(
            targets=tuple(targets),
            name=self.name,
            amount=self.amount,
            by=self.by,
            tag=self.tag,
            duration=Duration.of(self.details),
            shown=self.details.shown,
            effect=self.details.effect,
        )


@dataclass(frozen=True)
class PendingAbility:
    """An ability that rolls nothing: a trait, or an attack that only gives a condition, such as a ward."""

    colour: ClassVar[str] = "health"
    by: int
    ability: Ability

    @property
    def caption(self) -> str:
        condition = self.ability.condition if isinstance(self.ability, Attack) else ""
        return (
            condition if condition.startswith(self.ability.name) else join_nonempty(" · ", self.ability.name, condition)
        )

    def to_command(self, scene: Scene, targets: Sequence[int]) -> UseAbility:
        has_targets = isinstance(self.ability, Attack)
        return UseAbility(by=self.by, name=self.ability.name, targets=tuple(targets) if has_targets else ())


PendingAction = PendingHit | PendingVolley | PendingCondition | PendingAbility


def _abilities_paid_for(pending: PendingAction) -> list[tuple[int, Ability]]:
    """Return each ability whose cost the action pays, with the combatant that uses it."""
    if isinstance(pending, PendingAbility):
        return [(pending.by, pending.ability)]
    hits = pending.hits if isinstance(pending, PendingVolley) else (pending,) if isinstance(pending, PendingHit) else ()
    return [(hit.by, hit.attack) for hit in hits if hit.by and hit.attack and not hit.continues]


def shortage_of(scene: Scene, pending: PendingAction) -> str:
    """Return a sentence on why the action cannot be paid for, or "" if it can."""
    limited = ((by, ability) for by, ability in _abilities_paid_for(pending) if ability.is_limited)
    return next(filter(None, (uses.shortage(scene.fight.target(by), ability) for by, ability in limited)), "")


def fixed_targets(pending: PendingAction) -> tuple[int, ...]:
    """Return the user of an ability that takes no other target, wherever it is dropped. For others, return none."""
    match _abilities_paid_for(pending):
        case [(by, ability)] if not isinstance(ability, Attack) or ability.aim == "self":
            return (by,)
    return ()


def for_target_rows(pending: PendingAction, row_keys: Sequence[int], whole_group: bool) -> PendingAction:
    """Return the action for these target rows. A volley on one group's row attacks its first standing member."""
    if not isinstance(pending, PendingVolley):
        return pending
    is_one_group = len(row_keys) == 1 and is_group_key(row_keys[0])
    return replace(pending, group_row=row_keys[0] if is_one_group and not whole_group else None)
