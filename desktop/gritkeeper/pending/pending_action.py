"""What a GM has in hand, by drag or by keyboard, and the command that it becomes on its targets."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import ClassVar

from gritkeeper.campaign.scene import Scene
from gritkeeper.dice.rolling import Roll
from gritkeeper.domain.commands.conditions import ApplyCondition
from gritkeeper.domain.commands.damage import DamageTarget, DealDamage, RunAction
from gritkeeper.domain.damage.hit import halved, in_words, total
from gritkeeper.domain.fight.weapons import likely_weapons
from gritkeeper.domain.profile import Attack
from gritkeeper.domain.ruleset.prompts import IncomingHit, Plan
from gritkeeper.domain.values import MAX_NUMBER, Inputs, copy_with


@dataclass(frozen=True)
class PendingHit:
    """An amount of damage or healing, with all that has been marked and answered for it so far."""

    roll: Roll | None  # None until the player who rolls it calls the total
    by: int | None
    attack: Attack | None = None
    marks: Inputs = field(default_factory=dict)
    halved: frozenset[int] | None = frozenset()  # None halves everyone
    mark_words: tuple[str, ...] = ()
    as_attack: bool = False
    direct: bool = False
    heals: bool = False
    is_bare: bool = False  # it was typed with no damage type
    possible_types: tuple[str | None, ...] = ()  # of a bare number, while the attacker's weapons leave it in doubt
    seed: int = 0  # of the rolls that its prompt makes, so that opening it again does not roll again
    place: str = ""  # in a volley
    answers: Mapping[int, Inputs] = field(default_factory=dict)
    thrown: Mapping[int, str] = field(default_factory=dict)  # the faces of what the app rolled for the answers

    @property
    def colour(self) -> str:
        return "health" if self.heals else "guard"

    @property
    def formula(self) -> str:
        """The dice of its attack. A weapon that is marked Heal gives its damage alone, without any roll to hit."""
        assert self.attack is not None
        return self.attack.damage if self.heals else self.attack.formula

    @property
    def type(self) -> str | None:
        """The type and tags of its first part."""
        return " ".join(self.roll.hit[0].words) or None if self.roll else None

    @property
    def caption(self) -> str:
        words = [self.attack.name] if self.attack else []
        if self.roll is None:
            words.append("healing to come" if self.heals else "total to come")
        else:
            words.append(f"Heal {total(self.roll.hit)}" if self.heals else in_words(self.roll.hit))
        if self.as_attack and not self.direct:
            words.append("attack")
        return " · ".join([*words, *self.mark_words])

    def of_type(self, type_: str | None) -> "PendingHit":
        """Return a bare number with this type, which may be followed by tags."""
        assert self.roll is not None
        first, *tags = type_.split() if type_ else [None]
        hit = (copy_with(self.roll.hit[0], type=first, tags=tuple(tags)),)
        return replace(self, roll=replace(self.roll, hit=hit), possible_types=())

    def in_full(self, scene: Scene) -> str:
        what = f"{self.attack.name} · {self.formula}" if self.attack and not self.roll else self.caption
        what += f"  ({self.place})" * bool(self.place)
        if self.by is None:
            return what
        is_unable = not scene.ruleset_of(self.by).can_attack(scene.fight.target(self.by))
        return f"{scene.fight.profiles[self.by].name}{', who cannot act' * is_unable}: {what}"

    def answered(self, who: int, inputs: Inputs) -> "PendingHit":
        return replace(self, answers={**self.answers, who: self.answers.get(who, {}) | inputs})

    def _halves(self, who: int) -> bool:
        return self.halved is None or who in self.halved

    def plan(self, scene: Scene, who: int) -> Plan:
        if self.heals:
            return Plan("heal")
        fight = scene.fight
        incoming = IncomingHit(
            hit=None if self.roll is None else halved(self.roll.hit) if self._halves(who) else self.roll.hit,
            inputs=self.marks | self.answers.get(who, {}),
            attack=self.attack,
            attacker=None if self.by is None else fight.target(self.by),
            as_attack=self.as_attack,
            weapons=() if self.attack else likely_weapons(scene.rulesets, scene.fight, self.by, self.type),
            direct=self.direct,
        )
        return scene.ruleset_of(who).plan(fight.target(who), incoming)

    def _aim(self, scene: Scene, who: int) -> DamageTarget:
        plan = self.plan(scene, who)
        known = scene.ruleset_of(who).actions[plan.action].model.model_fields
        marks = {key: value for key, value in self.marks.items() if key in known}
        if plan.explosions and self.roll and self.roll.explosions:
            marks.setdefault(plan.explosions, self.roll.explosions)
        return DamageTarget(
            who=who,
            half=self._halves(who),
            action=plan.action,
            inputs=marks | plan.inputs | self.answers.get(who, {}),
            inflicts=self.attack.condition if self.attack and plan.inflicts else "",
            rolled=self.thrown.get(who, ""),
        )

    def command(self, scene: Scene, targets: Sequence[int]) -> DealDamage | RunAction:
        assert self.roll is not None
        if self.heals:
            return RunAction(
                action="heal",
                targets=tuple(targets),
                inputs={"amount": min(total(self.roll.hit), MAX_NUMBER)},
                rolled=self.roll.faces,
                by=self.by if self.attack else None,
                weapon=self.attack.name if self.attack else "",
                inflicts=self.attack.condition if self.attack and self.attack.heals else "",
            )
        return DealDamage(
            targets=tuple(self._aim(scene, who) for who in targets),
            hit=self.roll.hit,
            by=self.by,
            weapon=self.attack.name if self.attack else "",
            rolled=self.roll.faces,
        )


@dataclass(frozen=True)
class PendingVolley:
    """Several attackers, one after another: what each does counts for the next."""

    colour: ClassVar[str] = "guard"

    blows: tuple[PendingHit, ...]
    group_row: int | None = None  # the key of the group's row that it is aimed at, if it follows that group

    @property
    def caption(self) -> str:
        return f"{len(self.blows)} attacks in turn"


@dataclass(frozen=True)
class PendingCondition:
    colour: ClassVar[str] = "chip_text"

    name: str
    amount: int | None
    by: int | None
    tag: str | None = None

    @property
    def caption(self) -> str:
        return " ".join(str(part) for part in (self.name, self.amount, self.tag) if part is not None)

    def is_complete(self, scene: Scene, targets: Sequence[int]) -> bool:
        needs = {scene.ruleset_of(who).catalogue.kind_named(self.name).needs for who in targets}
        return ("tag" not in needs or bool(self.tag)) and ("amount" not in needs or self.amount is not None)

    def command(self, scene: Scene, targets: Sequence[int]) -> ApplyCondition:
        return ApplyCondition(targets=tuple(targets), name=self.name, amount=self.amount, by=self.by, tag=self.tag)


PendingAction = PendingHit | PendingVolley | PendingCondition


def aimed(pending: PendingAction, keys: Sequence[int], whole: bool) -> PendingAction:
    """Return the cargo as aimed at these rows. A volley on one group's row follows whichever member stands first."""
    if not isinstance(pending, PendingVolley):
        return pending
    follows_group = len(keys) == 1 and keys[0] < 0 and not whole
    return replace(pending, group_row=keys[0] if follows_group else None)
