"""Turns what the GM picks up into cargo, with the tray's marks on it. No widgets."""

import random
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace

from gritkeeper.campaign.scene import Scene
from gritkeeper.dice.rolling import DICE, roll
from gritkeeper.domain.damage.hit import MAGICAL, folded
from gritkeeper.domain.damage.notation import Formula, NotationError, parse
from gritkeeper.domain.fight.weapons import (
    can_attack,
    default_attack,
    likely_weapons,
    type_of,
    usable_attacks,
    weapons_of,
)
from gritkeeper.domain.profile import Attack
from gritkeeper.domain.ruleset.base import AnyRuleset
from gritkeeper.domain.ruleset.campaign_rules import doubtful_words
from gritkeeper.domain.ruleset.conditions import ConditionKind
from gritkeeper.domain.values import Inputs, Refusal, form_field_of
from gritkeeper.pending.pending_action import PendingCondition, PendingHit, PendingVolley


class UnknownType(Refusal):
    def __init__(self, word: str) -> None:
        super().__init__(f"“{word}” is no damage type here.")
        self.word = word


@dataclass
class Marks:
    """They last for one hit."""

    chosen: dict[str, int | str | None] = field(default_factory=dict)  # "by" and "type", where the GM overrode them
    inputs: Inputs = field(default_factory=dict)
    half: bool = False
    heal: bool = False
    direct: bool = False
    armed: Attack | None = None  # the attack whose name was put in the field
    # Typed dice come from this, so that typing on (a type, a target) does not roll them again.
    seed: int = field(default_factory=lambda: DICE.getrandbits(64))


class ActionBuilder:
    def __init__(self, scene: Scene) -> None:
        self._scene = scene
        self.marks = Marks()
        self.halved: frozenset[int] = frozenset()
        self.attacking = False  # bare amounts are attacks; unlike a mark, it stays on
        self.answered_types: dict[int, str | None] = {}  # by attacker, so that the question is asked once
        self.selected: tuple[int, ...] = ()
        self._selected_in = scene.fight.turn

    def select(self, several: tuple[int, ...]) -> None:
        self.selected, self._selected_in = several, self._scene.fight.turn

    @property
    def attacker(self) -> int | None:
        """None is the environment."""
        fight = self._scene.fight
        who = self.marks.chosen.get("by", fight.active)
        if not (isinstance(who, int) and who in fight.profiles):
            return None
        return who if "by" in self.marks.chosen else next(self._standing(fight.group_of(who)), who)

    def _standing(self, several: Iterable[int]) -> Iterator[int]:
        return (who for who in several if who in self._scene.fight.profiles and self._scene.is_standing(who))

    @property
    def attacks(self) -> tuple[Attack, ...]:
        return () if self.attacker is None else usable_attacks(self._scene.rulesets, self._scene.fight, self.attacker)

    @property
    def rulesets(self) -> list[AnyRuleset]:
        return self._scene.rulesets_in_play()

    @property
    def catalogue(self) -> dict[str, ConditionKind]:
        return {kind.name: kind for game in self.rulesets for kind in game.catalogue}

    @property
    def possible_types(self) -> tuple[str | None, ...]:
        """The types that a bare number may deal. There are several while the attacker's weapons leave it in doubt."""
        if "type" in self.marks.chosen:
            return (None if self.marks.chosen["type"] is None else str(self.marks.chosen["type"]),)
        by = self.attacker
        types = tuple(dict.fromkeys(map(type_of, likely_weapons(self._scene.rulesets, self._scene.fight, by))))
        if by in self.answered_types and self.answered_types[by] in types:
            return (self.answered_types[by],)
        return types or (None,)

    @property
    def type(self) -> str | None:
        """What a bare number deals. It is None both for untyped damage and while the type is in doubt."""
        types = self.possible_types
        return types[0] if len(types) == 1 else None

    @property
    def types(self) -> list[str | None]:
        """All the types that the GM can choose, the likeliest first."""
        weapons = () if self.attacker is None else weapons_of(self._scene.rulesets, self._scene.fight, self.attacker)
        own = (" ".join(part.words) or None for weapon in weapons for part in parse(weapon.damage))
        return list(dict.fromkeys([*own, None, *self._scene.known_types()]))

    def remember_type(self, blow: PendingHit) -> None:
        """Give the attacker's next bare numbers the type that the GM picked for this one."""
        if blow.by is not None:
            self.answered_types[blow.by] = blow.type

    @property
    def rolls_attacks(self) -> bool:
        return any("attack" in game.actions for game in self.rulesets)

    def _armed(self, among: Iterable[int]) -> list[int]:
        return [
            who
            for who in among
            if can_attack(self._scene.rulesets, self._scene.fight, who) and self._volley_attack(who)
        ]

    def _volley_attack(self, who: int) -> Attack | None:
        """Return what the combatant uses in a volley. A healing attack counts only while Heal is marked."""
        rulesets, fight = self._scene.rulesets, self._scene.fight
        if self.marks.heal:
            for attack in usable_attacks(rulesets, fight, who):
                if attack.heals:
                    return attack
        return default_attack(rulesets, fight, who)

    def volleyers(self, among: Iterable[int]) -> list[int]:
        return armed if len(armed := self._armed(among)) > 1 else []

    @property
    def acting_together(self) -> list[int]:
        """Those of the active group who can attack, if several can."""
        fight = self._scene.fight
        return self.volleyers(fight.group_of(fight.active)) if fight.active else []

    def amount(self, text: str, dice: random.Random = DICE) -> PendingHit:
        text = text.strip()
        try:
            formula = parse(text)
        except NotationError as error:
            raise Refusal(f"{error} To heal, start with +." if text.startswith("-") else str(error)) from None
        if self.marks.heal or text.startswith("+"):
            if formula[0].type:
                raise Refusal(f"Healing has no damage type: leave out “{formula[0].type}”.")
            return PendingHit(roll(formula, dice), self.attacker, heals=True)
        self._check_words(formula)
        as_attack, is_bare = self.attacking and self.rolls_attacks, formula[0].type is None
        blow = PendingHit(
            roll(formula, dice), self.attacker, as_attack=as_attack, is_bare=is_bare, seed=dice.getrandbits(64)
        )
        if is_bare:
            types = self.possible_types
            blow = blow.of_type(types[0]) if len(types) == 1 else replace(blow, possible_types=types)
        return self.marked(blow)

    def _check_words(self, formula: Formula) -> None:
        known = self._scene.known_types()
        if doubtful := doubtful_words(formula, known):
            raise UnknownType(doubtful[0])
        # A name that lacks its @ would pass for a tag, and the hit would land on whoever is selected.
        names = [word for profile in self._scene.fight.profiles.values() for word in folded(profile.name).split()]
        for tag in (tag for part in formula for tag in part.tags if tag not in (*known, MAGICAL)):
            if any(name.startswith(tag) for name in names):
                raise UnknownType(tag)

    def attack(self, by: int, attack: Attack, dice: random.Random = DICE) -> PendingHit:
        """Roll the attack, unless its player does. It heals if it starts with +, or if Heal is marked."""
        blow = PendingHit(None, by, attack, heals=attack.heals or self.marks.heal)
        formula = parse(blow.formula)
        rolled = roll(formula, dice)
        is_called = self._scene.fight.profiles[by].rolls_at_table and any(part.has_dice for part in formula)
        return self.marked(replace(blow, roll=None if is_called else rolled, seed=dice.getrandbits(64)))

    def volley(self, those: Sequence[int] = (), dice: random.Random = DICE) -> PendingVolley | PendingHit:
        """By those, or else the selected, or else the active group. It comes before a selection of an earlier turn."""
        selected, together = self._armed(self.selected) * (len(self.selected) > 1), self.acting_together
        those = those or (selected or together if self._selected_in == self._scene.fight.turn else together or selected)
        those = those or ([self.attacker] if self.attacker else [])  # such as the last of a group
        attacks = {who: self._volley_attack(who) for who in self._armed(those)}
        blows = [self.attack(who, attack, dice) for who, attack in attacks.items() if attack]
        if not blows:
            raise Refusal("Select two or more who have attacks, and name their target after @.")
        return PendingVolley(tuple(blows)) if len(blows) > 1 else blows[0]

    def condition(self, name: str, amount: int | None = None, tag: str | None = None) -> PendingCondition:
        return PendingCondition(name, amount, self.attacker, tag)

    def marked(self, blow: PendingHit) -> PendingHit:
        """Return the blow with the marks as they now stand. Healing takes none."""
        if blow.heals:
            return blow
        marks = self.marks
        fields = {k: f for game in self.rulesets for k, f in game.actions["damage"].model.model_fields.items()}
        asks = ((form_field_of(fields[key]), value) for key, value in marks.inputs.items() if key in fields)
        words = [f"{ask.label} {value}" for ask, value in asks if ask]
        if marks.half or self.halved:
            words.append("half" if marks.half else "half on the marked")
        if marks.direct:
            words.append("direct")
        if marks.direct != blow.direct:  # it is now asked other questions
            blow = replace(blow, direct=marks.direct, answers={}, thrown={})
        halved = None if marks.half else self.halved
        return replace(blow, marks=dict(marks.inputs), halved=halved, mark_words=tuple(words))
