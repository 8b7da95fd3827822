"""The top of the import's preview: its title, and the choices that make it read the files again."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtWidgets import QCheckBox, QWidget

from gritkeeper.campaign.campaign import Campaign
from gritkeeper.domain.fight.records import JsonObject
from gritkeeper.domain.names import join_names
from gritkeeper.domain.ruleset.base import AnyRuleset
from gritkeeper.domain.ruleset.registry import RulesetRegistry
from gritkeeper.exchange.importer.games import rules_on_offer, ruleset_choices
from gritkeeper.exchange.importer.messages import ImportRequest
from gritkeeper.exchange.parsing.read_result import Source
from gritkeeper.printing.portraits import scaled_portrait
from gritkeeper.rulesets import rulesets_under
from gritkeeper.ui.exchange.column_mapping import ColumnMapping
from gritkeeper.ui.exchange.preview_rows import PreviewRows
from gritkeeper.ui.forms.editors import choice_editor
from gritkeeper.ui.widgets.controls import ComboBox, button
from gritkeeper.ui.widgets.labels import label, shrinkable
from gritkeeper.ui.widgets.layouts import Stretch, container, hbox, vbox
from gritkeeper.ui.widgets.theme import BOLD, font
from gritkeeper.ui.widgets.timers import single_shot

_GAME_POLICIES = {
    "Keep the campaign's version": "keep",
    "Replace it with the file's": "replace",
    "Keep both, as two games": "both",
}
_LOAD_GAMES_MS = 300
_ENCODING_ADVICE = "If any letters look wrong, choose another encoding."


class ImportTask(NamedTuple):
    """What the GM has asked to import."""

    sources: Sequence[Path | str | Source]
    title: str
    convert_to: str | None = None
    as_party: bool = False
    games: Sequence[JsonObject] = ()  # definitions that count as carried by the sources
    pasted: Source | None = None  # the whole text, if the GM pasted it
    offers_party: bool = False  # the GM can choose `as_party` in the preview
    ruleset: str = ""  # to offer first, if not the campaign's


class ImportOptions(QWidget):
    changed = Signal()

    def __init__(self, campaign: Campaign, task: ImportTask) -> None:
        super().__init__()
        self._rules, self._games, self.sources = campaign.games.sound_rules, task.games, task.sources
        self.ruleset = choice_editor("Game", ruleset_choices(self._rules, task.games))
        self.ruleset.write(task.convert_to or task.ruleset or campaign.rules.ruleset)
        self.game_policy = choice_editor("A game that differs", _GAME_POLICIES)
        self.convert, self.as_party = QCheckBox("Convert statblocks from other games"), QCheckBox("Into the party")
        self.convert.setChecked(task.convert_to is not None)
        self.as_party.setChecked(task.as_party)
        self.encoding = ComboBox("Encoding")
        self.mapping = ColumnMapping(tab_after=self.encoding)
        self._columns_link = button("Columns…", self._show_columns, "link", "Check what each column means")
        self._differing, self._encodings = (shrinkable(label("", "guard", font(13))) for _ in range(2))
        self._games_box = container(hbox(Stretch(self._differing), self.game_policy.widget))
        self._encoding_box = container(hbox(Stretch(self._encodings), label("Encoding", "muted"), self.encoding))
        for box in (self.game_policy.widget, self.encoding):
            box.setMinimumWidth(280)
        title = shrinkable(label(task.title, face=font(18, BOLD)))
        choices = self._columns_link, self.as_party, self.convert, label("Game", "muted"), self.ruleset.widget
        heading = hbox(Stretch(title), *choices, gap=10)
        self.setLayout(vbox(heading, self._games_box, self._encoding_box, self.mapping))
        for widget in (self.mapping, self._games_box, self._encoding_box, self.convert, self._columns_link):
            widget.hide()
        self.as_party.setVisible(task.offers_party)
        single_shot(self, _LOAD_GAMES_MS, lambda: self.chosen_ruleset).start()  # while the worker process starts
        self.ruleset.changed.connect(self._on_ruleset_changed)
        others = self.convert.toggled, self.as_party.toggled, self.game_policy.changed, self.mapping.changed
        for signal in (*others, self.encoding.currentIndexChanged):
            signal.connect(self.changed)

    @cached_property
    def _offered(self) -> RulesetRegistry:
        return rulesets_under(rules_on_offer(self._rules, self._games))

    @property
    def chosen_ruleset(self) -> AnyRuleset:
        return self._offered[self.ruleset.read()]

    def request(self) -> ImportRequest:
        return ImportRequest(
            self.sources,
            self.ruleset.read(),
            self._rules,
            convert=self.convert.isChecked(),
            column_meanings=dict(self.mapping.meanings),
            as_party=self.as_party.isChecked(),
            scale_portrait=scaled_portrait,
            games=self._games,
            game_policy=self.game_policy.read(),
            encoding=self.encoding.currentData() or "",
        )

    def _on_ruleset_changed(self) -> None:
        # A meaning with a dot in it names a field of the previous ruleset.
        chosen = self.mapping.meanings
        self.mapping.meanings = {heading: meaning for heading, meaning in chosen.items() if "." not in meaning}
        self.changed.emit()

    def _show_columns(self) -> None:
        self._columns_link.hide()
        self.mapping.show()
        self.mapping.focus_first()

    def list_columns(self, rows: PreviewRows) -> None:
        if rows.columns:
            self.mapping.fill(rows.columns, self.chosen_ruleset)

    def offer_choices_for(self, rows: PreviewRows, folds_columns: bool) -> None:
        """Show the choices that matter to these rows. With `folds_columns`, a link stands for the columns."""
        commit = rows.commit
        self.list_columns(rows)
        self.mapping.setVisible(bool(rows.columns) and not (folds_columns and self.mapping.isHidden()))
        self._columns_link.setVisible(bool(rows.columns) and self.mapping.isHidden())
        self._differing.setText(f"The campaign has another version of {join_names(commit.differing_games)}.")
        self._games_box.setVisible(bool(commit.differing_games))
        has_other_rulesets = any(id_ != self.ruleset.read() for id_ in +commit.readable.rulesets)
        self.convert.setVisible(has_other_rulesets or self.convert.isChecked())
        if commit.encodings:
            self._offer_encodings(commit.encodings)

    def _offer_encodings(self, encodings: dict[str, str]) -> None:
        from gritkeeper.exchange.importer.encoding_report import describe_encodings  # it loads charset_normalizer
        from gritkeeper.exchange.readers.decoding import ENCODINGS

        with QSignalBlocker(self.encoding):
            for encoding, name in {"": "Guess it", **ENCODINGS}.items() if not self.encoding.count() else ():
                self.encoding.addItem(name, encoding)
        self.encoding.setMaxVisibleItems(self.encoding.count())
        advice = _ENCODING_ADVICE if all(encodings.values()) else "Choose an encoding from the list."
        self._encodings.setText(" ".join((*describe_encodings(encodings, bool(self.encoding.currentData())), advice)))
        self._encoding_box.show()
