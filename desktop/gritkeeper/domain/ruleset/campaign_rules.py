"""The rules that a campaign plays by."""

import re
from collections.abc import Collection, Iterable
from difflib import get_close_matches
from typing import NamedTuple

from gritkeeper.domain.damage.hit import MAGICAL, TYPE_WORD, DamageTypes, folded
from gritkeeper.domain.damage.notation import Formula, Notation, words_in
from gritkeeper.domain.fight.state import Fight
from gritkeeper.domain.profile import Attack
from gritkeeper.domain.ruleset.base import AnyRuleset, Rulesets
from gritkeeper.domain.ruleset.conditions import Condition, ConditionKind
from gritkeeper.domain.values import Inputs, Value

# fmt: off
TYPE_PRESETS = {
    "Fantasy": ("slashing", "bludgeoning", "piercing", "fire", "cold", "lightning", "acid", "force", "psychic",
                "necrotic", "radiant", "poison"),
    "Science fiction": ("kinetic", "plasma", "radiation", "emp", "cryo", "corrosive", "sonic"),
    "Horror": ("physical", "psychic", "spiritual", "corruption"),
}
# fmt: on


class Rules(Value):
    """As stored. House rules and catalogues are by ruleset id."""

    ruleset: str  # for newcomers
    initiative: Notation
    damage_types: DamageTypes
    house: dict[str, Inputs]
    conditions: dict[str, tuple[ConditionKind, ...]]
    # This is true only in the revisions that logs from format 1 name, so that those replay as they were played.
    format_1_rulings: bool = False


class Game(NamedTuple):
    """A ruleset as one campaign plays it."""

    ruleset: AnyRuleset
    catalogue: tuple[ConditionKind, ...]

    def condition_kind(self, name: str) -> ConditionKind:
        """Return the catalogue's kind of that name, or else the one that counts as it, or else a bare reminder."""
        wanted = name.lower()
        named = (kind for kind in self.catalogue if kind.name.lower() == wanted)
        renamed = (kind for kind in self.catalogue if kind.rule.lower() == wanted)
        return next(named, None) or next(renamed, None) or ConditionKind(name=name)

    def is_shown(self, condition: Condition) -> bool:
        """Return whether the players see it. Words that the GM typed are secret until the GM shows them."""
        if condition.shown is not None:
            return condition.shown
        kind = self.condition_kind(condition.name)
        return kind.shown and kind in self.catalogue and not condition.payload

    def read_condition(self, text: str) -> tuple[ConditionKind, int | None, str | None]:
        """As an attack names one: `Prone`, `Bleeding 3`, `Weakened blunt`."""
        name, _, last = text.rpartition(" ")
        whole = self.condition_kind(text)
        if name and whole not in self.catalogue and (kind := self.condition_kind(name)) in self.catalogue:
            if re.fullmatch("[0-9]{1,6}", last):
                return kind, int(last), None
            if kind.needs == "tag" and re.fullmatch(TYPE_WORD, last):
                return kind, None, folded(last)
        return whole, None, None

    @property
    def own_types(self) -> tuple[str, ...]:
        return (*self.ruleset.own_types, *(kind.type for kind in self.catalogue if kind.type))


class Games(dict[str, Game]):
    """By ruleset id. Each is made when first needed, so a campaign pays only for those that it plays."""

    def __init__(self, rules: Rules, rulesets: Rulesets) -> None:
        self.rules, self._rulesets = rules, rulesets

    def __missing__(self, id_: str) -> Game:
        ruleset = self._rulesets[id_]
        house = ruleset.house_model.model_validate(self.rules.house[id_])
        return self.setdefault(id_, Game(ruleset(house), self.rules.conditions[id_]))

    def is_down(self, fight: Fight, who: int) -> bool:
        return self[fight.profiles[who].ruleset].ruleset.is_down(fight.target(who))

    def is_standing(self, fight: Fight, who: int) -> bool:
        return self[fight.profiles[who].ruleset].ruleset.is_standing(fight.target(who))

    def is_skipped(self, fight: Fight, who: int) -> bool:
        """Return whether the combatant's turn passes at once: it is dead, or an enemy that is not standing."""
        ruleset, target = self[fight.profiles[who].ruleset].ruleset, fight.target(who)
        if self.rules.format_1_rulings:
            return target.side == "enemy" and ruleset.is_down(target)
        return not ruleset.is_standing(target) if target.side == "enemy" else ruleset.is_dead(target)

    def usable_attacks(self, fight: Fight, who: int) -> tuple[Attack, ...]:
        profile, target = fight.profiles[who], fight.target(who)
        ruleset = self[profile.ruleset].ruleset
        return tuple(attack for attack in profile.attacks if ruleset.can_use(target, attack))

    def usual_attack(self, fight: Fight, who: int) -> Attack | None:
        """Return the usable attack that the combatant used last, or else its first. It is never one that heals."""
        attacks = [attack for attack in self.usable_attacks(fight, who) if not attack.heals]
        return next((attack for attack in attacks if attack.name == fight.seats[who].weapon), next(iter(attacks), None))


def doubtful_words(formula: Formula, known: Collection[str]) -> list[str]:
    """Return the words to query: a type that is not known, and a tag that looks like a slip for a known word."""
    known = [*known, MAGICAL]
    types = {part.type for part in formula}
    unknown = (word for word in words_in(formula) if word not in known)
    return [word for word in unknown if word in types or likely_type(word, known)]


def likely_type(word: str, known: Iterable[str]) -> str | None:
    """What an unknown damage type was probably meant to be."""
    known = list(known)
    return next(iter([type_ for type_ in known if type_.startswith(word)] or get_close_matches(word, known, 1)), None)
