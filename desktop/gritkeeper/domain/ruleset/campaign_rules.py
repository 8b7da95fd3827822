"""The rules that a GM sets for one campaign, and the check of typed damage types against them."""

from collections.abc import Collection, Iterable
from difflib import get_close_matches
from typing import Literal

from gritkeeper.domain.damage.hit import MAGICAL, DamageTypes
from gritkeeper.domain.damage.notation import Formula, FormulaText, types_and_tags_in
from gritkeeper.domain.ruleset.conditions import ConditionKind
from gritkeeper.domain.values import Inputs, Value, omitted_while

# fmt: off
TYPE_PRESETS = {
    "Fantasy": ("slashing", "bludgeoning", "piercing", "fire", "cold", "lightning", "acid", "force", "psychic",
                "necrotic", "radiant", "poison"),
    "Science fiction": ("kinetic", "plasma", "radiation", "emp", "cryo", "corrosive", "sonic"),
    "Horror": ("physical", "psychic", "spiritual", "corruption"),
}
# fmt: on
MAX_GAMES = 50  # that one campaign defines


# By initiative; by initiative that is rolled again each round; all of one side and then the other; or as the GM picks.
TurnOrderMode = Literal["initiative", "reroll", "sides", "picked"]


class CampaignRules(Value):
    """One revision of a campaign's rules, as its file stores it."""

    ruleset: str  # the id of the default ruleset for new combatants
    initiative: FormulaText
    turn_order: TurnOrderMode = omitted_while("initiative")
    damage_types: DamageTypes
    house: dict[str, Inputs]  # by ruleset id
    conditions: dict[str, tuple[ConditionKind, ...]]  # by ruleset id
    # The definitions of the games that are data, by id. Each is checked only when it is first played.
    games: dict[str, Inputs] = omitted_while({})
    # This is true only in the revisions that logs from format 1 name, so that those replay as they were played.
    format_1_rulings: bool = False


def unrecognized_words(formula: Formula, known: Collection[str]) -> list[str]:
    """Return the words to ask the GM about: unknown damage types, and tags that look like misspelled known words."""
    known = [*known, MAGICAL]
    types = {part.type for part in formula}
    unknown = (word for word in types_and_tags_in(formula) if word not in known)
    return [word for word in unknown if word in types or closest_type(word, known)]


def closest_type(word: str, known: Iterable[str]) -> str | None:
    """Return the known damage type that the word most likely abbreviates or misspells, if there is one."""
    known = list(known)
    candidates = [type_ for type_ in known if type_.startswith(word)] or get_close_matches(word, known, 1)
    return candidates[0] if candidates else None
