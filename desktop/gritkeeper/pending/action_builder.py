"""Makes a `PendingAction` of an amount, an attack or a condition, with the attacker and the marks set in the tray."""

import random
import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace

from gritkeeper.campaign.scene import Scene
from gritkeeper.dice.rolling import DEFAULT_RNG, roll
from gritkeeper.domain.abilities import Attack, Trait
from gritkeeper.domain.damage.hit import MAGICAL, fold_case, without_wildcards
from gritkeeper.domain.damage.notation import TEMP_WORD, Formula, NotationError, parse_formula, parse_healing, pierce_of
from gritkeeper.domain.damage.tokens import plain_text
from gritkeeper.domain.damage.words import quoted_if_reserved
from gritkeeper.domain.effects.effect import NO_EFFECT
from gritkeeper.domain.effects.modifiers import EffectError, Resistance
from gritkeeper.domain.effects.text import NO_DETAILS, Details, parse_details, read_condition_text
from gritkeeper.domain.fight import weapons
from gritkeeper.domain.ruleset.base import AnyRuleset
from gritkeeper.domain.ruleset.campaign_rules import unrecognized_words
from gritkeeper.domain.ruleset.conditions import ConditionKind, Duration
from gritkeeper.domain.values import Inputs, Refusal
from gritkeeper.pending.hit_marks import hit_marks
from gritkeeper.pending.pending_action import PendingAbility, PendingAction, PendingCondition, PendingHit, PendingVolley

_TEMP_WITH_DURATION = re.compile(
    rf"(?P<amount>.*\b{TEMP_WORD}(?:orary)?(?: hp| hit points?| health)?)[ ,]+(?!h[pie])(?P<duration>\w.*)",
    re.IGNORECASE,
)


def _parse_duration(text: str) -> Duration:
    with suppress(EffectError):
        details = parse_details(text)
        if details.effect == NO_EFFECT and (duration := Duration.of(details)):
            return duration
    raise Refusal(f"“{text}” is not a duration, such as 2 rounds or 1 turn.")


class UnknownDamageType(Refusal):
    def __init__(self, word: str, is_a_name: bool = False) -> None:
        super().__init__(f"“{word}” is not a known damage type.")
        self.word, self.is_a_name = word, is_a_name


@dataclass
class Marks:
    """The tray's settings for the next hit. They are cleared once it lands."""

    overrides: dict[str, int | str | None] = field(default_factory=dict)  # the GM's own choice of "by" or "type"
    inputs: Inputs = field(default_factory=dict)  # values for the fields of the ruleset's "damage" action
    half: bool = False
    heal: bool = False
    temp: bool = False  # the amount is temporary health
    direct: bool = False  # plain damage, with no roll to hit or to defend
    picked_attack: Attack | None = None  # the attack whose chip put its name in the tray's field
    # Typed dice are rolled from this seed, so that typing a type or a target after them does not change the roll.
    seed: int = field(default_factory=lambda: DEFAULT_RNG.getrandbits(64))


class ActionBuilder:
    """The state behind the tray. Its `build_` methods roll the dice and return a pending action."""

    def __init__(self, scene: Scene) -> None:
        self._scene = scene
        self.marks = Marks()
        self.halved_targets: frozenset[int] = frozenset()  # the combatants whose rows are marked to take half
        self.amounts_are_attacks = False  # unlike a mark, this stays on after a hit
        self.answered_types: dict[int, str | None] = {}  # the damage type that the GM last picked, by attacker
        self.selected: tuple[int, ...] = ()
        self._turn_of_selection = scene.fight.turn

    def select(self, ids: tuple[int, ...]) -> None:
        self.selected, self._turn_of_selection = ids, self._scene.fight.turn

    @property
    def attacker(self) -> int | None:
        """The attacker that the GM chose, or else the active group's first standing member. None is the environment."""
        fight = self._scene.fight
        who = self.marks.overrides.get("by", fight.active)
        if not (isinstance(who, int) and who in fight.profiles):
            return None
        if "by" in self.marks.overrides:
            return who
        members = (member for member in fight.group_of(who) if member in fight.profiles)
        return next(filter(self._scene.is_standing, members), who)

    @property
    def attacks(self) -> tuple[Attack, ...]:
        by = self.attacker
        return () if by is None else weapons.usable_attacks(self._scene.rulesets, self._scene.fight, by)

    @property
    def usable_traits(self) -> list[Trait]:
        """The attacker's traits that have uses or a cost to spend."""
        if (by := self.attacker) is None:
            return []
        ruleset, target = self._scene.ruleset_of(by), self._scene.fight.target(by)
        return [
            each for each in self._scene.fight.profiles[by].traits if each.is_limited and ruleset.can_use(target, each)
        ]

    @property
    def rulesets(self) -> list[AnyRuleset]:
        return self._scene.rulesets_in_play()

    @property
    def combatant_names(self) -> list[str]:
        fight = self._scene.fight
        return [fight.profiles[who].name for who in fight.lineup]

    @property
    def condition_kinds(self) -> dict[str, ConditionKind]:
        return {kind.name: kind for ruleset in self.rulesets for kind in ruleset.catalogue}

    @property
    def possible_types(self) -> tuple[str | None, ...]:
        """The types that an amount typed with no type may deal. The attacker's weapons may leave more than one."""
        if "type" in self.marks.overrides:
            return (None if self.marks.overrides["type"] is None else str(self.marks.overrides["type"]),)
        by = self.attacker
        likely = weapons.likely_weapons(self._scene.rulesets, self._scene.fight, by)
        types = tuple(dict.fromkeys(map(weapons.damage_type_of, likely)))
        if by in self.answered_types and self.answered_types[by] in types:
            return (self.answered_types[by],)
        return types or (None,)

    @property
    def damage_type(self) -> str | None:
        """The only one of `possible_types`. It is None both for untyped damage and while the type is in doubt."""
        types = self.possible_types
        return types[0] if len(types) == 1 else None

    @property
    def selectable_types(self) -> list[str | None]:
        """All the types that the GM can choose, the likeliest first."""
        by = self.attacker
        attacks = () if by is None else weapons.damaging_attacks(self._scene.rulesets, self._scene.fight, by)
        parts = (part for attack in attacks for part in parse_formula(attack.damage))
        attack_types = (" ".join(part.type_and_tags) or None for part in parts)
        return list(dict.fromkeys([*attack_types, None, *self._scene.damage_types()]))

    def remember_type(self, pending: PendingHit) -> None:
        """Give the attacker's later amounts the type that the GM picked for this one."""
        if pending.by is not None:
            self.answered_types[pending.by] = pending.type

    @property
    def has_attack_rolls(self) -> bool:
        return any("attack" in ruleset.actions for ruleset in self.rulesets)

    def _able_to_attack(self, ids: Iterable[int]) -> list[int]:
        rulesets, fight = self._scene.rulesets, self._scene.fight
        return [who for who in ids if weapons.can_attack(rulesets, fight, who) and self._volley_attack(who)]

    def _volley_attack(self, who: int) -> Attack | None:
        """Return what the combatant uses in a volley. A healing attack counts only while Heal is marked."""
        rulesets, fight = self._scene.rulesets, self._scene.fight
        if self.marks.heal:
            for attack in weapons.usable_attacks(rulesets, fight, who):
                if attack.heals and not (attack.gives_temp or attack.trigger):
                    return attack
        return weapons.default_attack(rulesets, fight, who)

    def volley_attackers(self, ids: Iterable[int]) -> list[int]:
        """Return those of the combatants that can attack, if there are at least two. Otherwise return none."""
        able = self._able_to_attack(ids)
        return able if len(able) > 1 else []

    @property
    def active_volley_attackers(self) -> list[int]:
        fight = self._scene.fight
        return self.volley_attackers(fight.group_of(fight.active)) if fight.active else []

    def build_amount(self, text: str, rng: random.Random = DEFAULT_RNG) -> PendingHit:
        """Roll a formula such as "2d6 fire". It heals if it starts with +, and "temp" makes that temporary."""
        text, duration = plain_text(text), Duration()
        if timed := _TEMP_WITH_DURATION.fullmatch(text):
            text, duration = timed["amount"], _parse_duration(timed["duration"])
        try:
            formula = parse_healing(text) if text and (self.marks.heal or self.marks.temp) else parse_formula(text)
        except NotationError as error:
            raise Refusal(self._explain(error, text)) from None
        is_temp = formula[0].type == TEMP_WORD and (text.startswith("+") or TEMP_WORD not in self._scene.damage_types())
        if is_temp or (self.marks.temp and not formula[0].type):
            return PendingHit(roll(formula, rng), self.attacker, heals=True, temp=duration)
        if self.marks.heal or self.marks.temp or text.startswith("+"):
            if formula[0].type:
                raise Refusal(f"Healing has no damage type: leave out “{formula[0].type}”.")
            return PendingHit(roll(formula, rng), self.attacker, heals=True)
        self._refuse_unknown_types(formula)
        as_attack, lacks_type = self.amounts_are_attacks and self.has_attack_rolls, formula[0].type is None
        rolled = roll(formula, rng)
        pending = PendingHit(
            rolled,
            self.attacker,
            as_attack=as_attack,
            pierce=pierce_of(text),
            lacks_type=lacks_type,
            seed=rng.getrandbits(64),
        )
        if lacks_type:
            types = self.possible_types
            pending = pending.with_type(types[0]) if len(types) == 1 else replace(pending, possible_types=types)
        return self.with_marks(pending)

    def _explain(self, error: NotationError, text: str) -> str:
        if text.startswith("-"):
            return f"{error} For damage, leave out the −. To heal, start with +."
        types = [type_ for type_ in self._scene.damage_types() if type_.startswith(error.word)] if error.word else []
        return f"{error} Did you mean {quoted_if_reserved(min(types, key=len))}?" if types else str(error)

    def _refuse_unknown_types(self, formula: Formula) -> None:
        known = self._scene.damage_types()
        profiles = self._scene.fight.profiles.values()
        names = [word for profile in profiles for word in fold_case(profile.name).split()]
        # A name that lacks its @ would pass for a tag, and the hit would land on whoever is selected.
        tags = (tag for part in formula for tag in part.tags if tag not in (*known, MAGICAL))
        tags_like_names = [tag for tag in tags if any(name.startswith(tag) for name in names)]
        if unknown := unrecognized_words(formula, known) or tags_like_names:
            raise UnknownDamageType(unknown[0], is_a_name=any(name.startswith(unknown[0]) for name in names))

    def build_attack(self, by: int, attack: Attack, rng: random.Random = DEFAULT_RNG) -> PendingAction:
        """Return one action with the attack: a hit, all the attacks that go with it, or what it grants."""
        if attack.only_grants:
            return PendingAbility(by, attack)
        hits = self._build_sequence(by, attack, rng)
        return PendingVolley(tuple(hits)) if len(hits) > 1 else hits[0]

    def _build_sequence(self, by: int, attack: Attack, rng: random.Random) -> list[PendingHit]:
        """Roll each attack of one action. Healing is given once."""
        is_single = attack.heals or self.marks.heal
        _, *later = [attack] if is_single else self._scene.fight.profiles[by].attack_sequence(attack)
        first = self._build_hit(by, attack, rng)
        return [first, *(replace(self._build_hit(by, each, rng), continues=True) for each in later)]

    def _build_hit(self, by: int, attack: Attack, rng: random.Random) -> PendingHit:
        """Roll the attack, unless its player does. It heals if it starts with +, or if Heal is marked."""
        pending = PendingHit(None, by, attack, heals=attack.heals or self.marks.heal)
        if attack.gives_temp:  # it lasts as long as the condition that comes with it
            pending = replace(pending, temp=Duration.of(read_condition_text(attack.condition).details) or Duration())
        formula = parse_formula(pending.formula)
        rolled = roll(formula, rng)
        player_rolls = self._scene.fight.profiles[by].player_rolls_dice and any(part.has_dice for part in formula)
        return self.with_marks(replace(pending, roll=None if player_rolls else rolled, seed=rng.getrandbits(64)))

    def build_volley(
        self, attackers: Sequence[int] = (), rng: random.Random = DEFAULT_RNG
    ) -> PendingVolley | PendingHit:
        """Roll an attack for each attacker. If only one of them can attack, the result is a single hit."""
        attacks = {who: self._volley_attack(who) for who in self._able_to_attack(attackers or self._default_volley())}
        hits = [hit for who, attack in attacks.items() if attack for hit in self._build_sequence(who, attack, rng)]
        if not hits:
            raise Refusal("Select two or more who have attacks, and name their target after @.")
        return PendingVolley(tuple(hits)) if len(hits) > 1 else hits[0]

    def _default_volley(self) -> list[int]:
        """Return a selection made in this turn, or else the active group, an older selection, or the attacker."""
        selected = self._able_to_attack(self.selected) if len(self.selected) > 1 else []
        if selected and self._turn_of_selection == self._scene.fight.turn:
            return selected
        return self.active_volley_attackers or selected or ([self.attacker] if self.attacker else [])

    def build_condition(
        self, name: str, amount: int | None = None, tag: str | None = None, details: Details = NO_DETAILS
    ) -> PendingCondition:
        if details.effect.damage:
            self._refuse_unknown_types(parse_formula(details.effect.damage))
        resisted = [modifier.type for modifier in details.effect.modifiers if isinstance(modifier, Resistance)]
        if any(ruleset.stats_model.has_type_wildcards for ruleset in self.rulesets):
            resisted = without_wildcards(resisted)
        if unknown := [type_ for type_ in resisted if type_ not in self._scene.damage_types()]:
            raise UnknownDamageType(unknown[0])
        return PendingCondition(name, amount, self.attacker, tag, details)

    def with_marks(self, pending: PendingHit) -> PendingHit:
        """Return the hit with the marks as they are now. Healing takes no marks."""
        if pending.heals:
            return pending
        marks = self.marks
        own_marks = hit_marks(self.rulesets) if marks.inputs else {}
        labels = [own_marks[name].describe(value) for name, value in marks.inputs.items() if name in own_marks]
        if marks.half or self.halved_targets:
            labels.append("half" if marks.half else "half on the marked")
        if marks.direct:
            labels.append("direct")
        if marks.direct != pending.direct:  # its plan now has other questions, so the answers no longer apply
            pending = replace(pending, direct=marks.direct, answers={}, answer_faces={})
        halved = None if marks.half else self.halved_targets
        return replace(pending, marks=dict(marks.inputs), halved=halved, mark_words=tuple(labels))
