"""Says what a label in a line of stats means in one game, and what kind of value follows it."""

from functools import lru_cache

from gritkeeper.domain.ruleset.base import AnyRuleset
from gritkeeper.domain.ruleset.creature import ABILITIES
from gritkeeper.domain.values import form_field_of, unwrap_type
from gritkeeper.exchange.actions.vocabulary import MEANINGS
from gritkeeper.exchange.fields.neutral import SAVES
from gritkeeper.exchange.parsing.cells import field_label
from gritkeeper.exchange.parsing.columns import identify_columns
from gritkeeper.exchange.parsing.game_terms import SAVE_WORDS
from gritkeeper.exchange.parsing.labels import NOTE_KEYS, UNMAPPED, label_key, neutral_meaning
from gritkeeper.exchange.parsing.text import word_set

NUMERIC = {"health", "hit_dice", "armor_class", "initiative", "challenge", "thac0", "to_hit", *ABILITIES, *SAVES}
_NOT_IN_A_LINE = {"ruleset", "rolls_own", "absent", "state", "trait_text"}
_NAME_KEYS = {"name", "nom", "nombre", "title"}  # in a line, `Creature 3` and `Monster` name nothing
_ORDINARY_WORDS = (MEANINGS.keys() - SAVE_WORDS.keys()) | word_set(
    "the he she its his her has are arm at in on an as we"
)
_MAX_LENGTH = 60


def is_core(meaning: str) -> bool:
    """Return whether a field with this meaning is one that only a statblock has."""
    is_stat = meaning.startswith("stats.") and not meaning.endswith("_save")
    return is_stat or meaning in ("health", "hit_dice", "armor_class")


def _is_short_for(label: str, key: str) -> bool:
    return (
        label.isalpha() and (len(label) > 2 or (len(label) == 2 and label.istitle())) and key.startswith(label.lower())
    )


class LineLabels:
    """With no ruleset, only the labels that all games share are known."""

    def __init__(self, ruleset: AnyRuleset | None) -> None:
        self._ruleset = ruleset
        self.needs_health = ruleset is None or ruleset.conversion.needs_health
        fields = ruleset.stats_model.model_fields if ruleset else {}
        numbers = (
            name for name, field in fields.items() if unwrap_type(field.annotation) is int and "save" not in name
        )
        self._own_keys = {name: label_key(field_label(name, fields[name])) for name in numbers}
        self.written_out = lru_cache(20_000)(self._written_out)
        self._cached_meaning = lru_cache(20_000)(self._find_meaning)

    def _written_out(self, label: str) -> str:
        """Return the label of the game's own stat that is abbreviated so, or in the plural, or else the label."""
        ruleset, key = self._ruleset, label_key(label)
        if ruleset is None:
            return label
        stat = ruleset.conversion.stat_abbreviations.get(label.upper())
        if stat is None and key not in _ORDINARY_WORDS and self._is_free(label):
            found = [name for name, own in self._own_keys.items() if f"{own}s" == key or _is_short_for(label, own)]
            stat = found[0] if len(found) == 1 else None
        return field_label(stat, ruleset.stats_model.model_fields[stat]) if stat else label

    def _is_free(self, label: str) -> bool:
        """Return whether the label means nothing in this game. `Will` is a save only in a game that has saves."""
        assert self._ruleset is not None
        meaning = identify_columns([label], self._ruleset)[0].meaning
        return (meaning == UNMAPPED and label_key(label) not in NOTE_KEYS) or meaning in SAVES

    def has_attack_fields(self, text: str) -> bool:
        """Return whether the text ends as this game's attacks do: `TL 3`."""
        return self._ruleset is not None and bool(self._ruleset.conversion.split_attack(text)[1])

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
        if self.is_health(meaning) or meaning in ("hit_dice", UNMAPPED, "attack", "damage", "saves"):
            return True
        if self._ruleset is None or not meaning.startswith("stats."):
            return meaning.startswith("attacks.")
        name = meaning.removeprefix("stats.")
        form_field = form_field_of(self._ruleset.stats_model.model_fields[name])
        return name in self._ruleset.conversion.empty_values or (form_field is not None and text in form_field.choices)


@lru_cache(16)
def line_labels(ruleset: AnyRuleset | None) -> LineLabels:
    return LineLabels(ruleset)
