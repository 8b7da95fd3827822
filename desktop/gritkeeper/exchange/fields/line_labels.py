"""Says what a label in a line of stats means in one game, and what kind of value follows it."""

from functools import lru_cache

from gritkeeper.domain.ruleset.base import AnyRuleset
from gritkeeper.domain.ruleset.creature import ABILITIES
from gritkeeper.domain.values import form_field_of, unwrap_type
from gritkeeper.exchange.fields.neutral import SAVES
from gritkeeper.exchange.parsing.cells import field_label
from gritkeeper.exchange.parsing.columns import identify_columns
from gritkeeper.exchange.parsing.labels import NOTE_KEYS, UNMAPPED, label_key, neutral_meaning

NUMERIC = {"health", "hit_dice", "armor_class", "initiative", "challenge", "thac0", "to_hit", *ABILITIES, *SAVES}
_NOT_IN_A_LINE = {"ruleset", "rolls_own", "absent", "state", "trait_text"}
_NAME_KEYS = {"name", "nom", "nombre", "title"}  # in a line, `Creature 3` and `Monster` name nothing
_MAX_LENGTH = 60


def is_core(meaning: str) -> bool:
    """Return whether a field with this meaning is one that only a statblock has."""
    is_stat = meaning.startswith("stats.") and not meaning.endswith("_save")
    return is_stat or meaning in ("health", "hit_dice", "armor_class")


class LineLabels:
    """With no ruleset, only the labels that all games share are known."""

    def __init__(self, ruleset: AnyRuleset | None) -> None:
        self._ruleset = ruleset
        self.needs_health = ruleset is None or ruleset.conversion.needs_health
        self._cached_meaning = lru_cache(20_000)(self._find_meaning)

    def written_out(self, label: str) -> str:
        """Return the label of the stat that a game abbreviates so, or else the label as it is."""
        if self._ruleset and (stat := self._ruleset.conversion.stat_abbreviations.get(label.upper())):
            return field_label(stat, self._ruleset.stats_model.model_fields[stat])
        return label

    def meaning(self, label: str) -> str:
        """Return "" if the words are no label, and UNMAPPED if they label something that is only a note."""
        return self._cached_meaning(label) if len(label) < _MAX_LENGTH and label[-1:].isalnum() else ""

    def _find_meaning(self, label: str) -> str:
        label, ruleset = self.written_out(label), self._ruleset
        meaning = identify_columns([label], ruleset)[0].meaning if ruleset else neutral_meaning(label)[0]
        if meaning in ABILITIES and label in ("for", "For", "des", "car"):  # these are words too
            return ""
        if label_key(label) in _NAME_KEYS:
            return "name"
        if meaning in (UNMAPPED, "name"):
            return UNMAPPED if label_key(label) in NOTE_KEYS else ""
        is_numbered = any(map(str.isdigit, label)) and not meaning.startswith("stats.") and meaning != "thac0"
        return "" if meaning in _NOT_IN_A_LINE or is_numbered else meaning

    def is_health(self, meaning: str) -> bool:
        return meaning == "health" or (self._ruleset is not None and meaning == f"stats.{self._ruleset.health_stat}")

    def stat_type(self, meaning: str) -> object:
        """Return the type of one of the game's own stats, or None if the meaning is no such stat."""
        if self._ruleset is None or not meaning.startswith("stats."):
            return None
        return unwrap_type(self._ruleset.stats_model.model_fields[meaning.removeprefix("stats.")].annotation)

    def takes_dice(self, meaning: str, text: str) -> bool:
        """Return whether dice are a value for this meaning. `Die d8` is a stat, but `Shield 1d4` is an attack."""
        if self.is_health(meaning) or meaning in ("hit_dice", UNMAPPED, "attack", "damage"):
            return True
        if self._ruleset is None or not meaning.startswith("stats."):
            return meaning.startswith("attacks.")
        name = meaning.removeprefix("stats.")
        form_field = form_field_of(self._ruleset.stats_model.model_fields[name])
        return name in self._ruleset.conversion.empty_values or (form_field is not None and text in form_field.choices)


@lru_cache(16)
def line_labels(ruleset: AnyRuleset | None) -> LineLabels:
    return LineLabels(ruleset)
