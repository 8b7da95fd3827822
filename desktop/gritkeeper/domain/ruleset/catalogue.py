"""The conditions that one campaign has for one game."""

import re
from collections.abc import Iterator

from gritkeeper.domain.damage.hit import TYPE_WORD_PATTERN, fold_case
from gritkeeper.domain.effects.text import read_condition_text
from gritkeeper.domain.ruleset.conditions import Condition, ConditionKind
from gritkeeper.domain.values import MAX_NAME_LENGTH


class ConditionCatalogue:
    def __init__(self, kinds: tuple[ConditionKind, ...] = ()) -> None:
        self.kinds = kinds
        self._by_name = {kind.rule.lower(): kind for kind in reversed(kinds)}
        self._by_name |= {kind.name.lower(): kind for kind in reversed(kinds)}

    def __iter__(self) -> Iterator[ConditionKind]:
        return iter(self.kinds)

    def _lists(self, kind: ConditionKind) -> bool:
        return self._by_name.get(kind.name.lower()) is kind or kind in self.kinds  # comparing models is slow

    def kind_named(self, name: str) -> ConditionKind:
        """Return the kind of that name, or else the one that counts as it, or else a new kind with no effect."""
        return self._by_name.get(name.lower()) or ConditionKind(name=name)

    def is_shown(self, condition: Condition) -> bool:
        """Return whether the players see the condition. By default a granted ability or an unlisted name is secret."""
        if condition.shown is not None:
            return condition.shown
        kind = self.kind_named(condition.name)
        return kind.shown and self._lists(kind) and condition.is_ordinary

    def parse(self, text: str) -> tuple[ConditionKind, int | None, str | None]:
        """Return the kind, amount and tag that an attack's text names: `Prone`, `Bleeding 3` or `Weakened blunt`.

        Any details after the name are ignored here.
        """
        kind = self._by_name.get(text.lower())
        is_listed = kind and kind.name.lower() == text.lower()  # a name may have a colon in it
        return self.parse_head(text if is_listed else read_condition_text(text).head)

    def parse_head(self, text: str) -> tuple[ConditionKind, int | None, str | None]:
        """Do what `parse` does, for a text that has no details."""
        text = text[:MAX_NAME_LENGTH]
        name, _, last_word = text.rpartition(" ")
        as_written = self.kind_named(text)
        if name and not self._lists(as_written) and self._lists(kind := self.kind_named(name)):
            if re.fullmatch("[0-9]{1,6}", last_word):
                return kind, int(last_word), None
            if kind.needs == "tag" and re.fullmatch(TYPE_WORD_PATTERN, last_word):
                return kind, None, fold_case(last_word)
        return as_written, None, None
