"""Edits one row of an import's preview in the ordinary statblock form. The campaign does not change."""

import json
from collections.abc import Callable, Sequence

from PySide6.QtWidgets import QWidget

from gritkeeper.campaign.campaign import Campaign
from gritkeeper.domain.fight.records import JsonObject
from gritkeeper.domain.profile import Profile, Side
from gritkeeper.domain.ruleset.base import AnyRuleset
from gritkeeper.domain.ruleset.registry import RulesetRegistry
from gritkeeper.domain.statblock import Statblock
from gritkeeper.domain.values import MAX_NOTES_LENGTH
from gritkeeper.exchange.importer.messages import ImportedRow
from gritkeeper.ui.forms.dialog import FormDialog
from gritkeeper.ui.forms.profile_form import ProfileForm
from gritkeeper.ui.forms.vocabulary import Vocabulary
from gritkeeper.ui.widgets.labels import label
from gritkeeper.ui.widgets.theme import font

_MAX_UNREAD_SHOWN = 3


class _RowVocabulary(Vocabulary):
    """Knows the row's damage types too. The campaign gets new ones only with the import."""

    def __init__(self, campaign: Campaign, ruleset: AnyRuleset, types: Sequence[str]) -> None:
        super().__init__(campaign.encounter, ruleset)
        self._row_types = list(types)

    def types(self) -> list[str]:
        return list(dict.fromkeys((*super().types(), *self._row_types)))

    def add_type(self, word: str) -> None:
        self._row_types.append(word)


def edit_row(
    parent: QWidget,
    campaign: Campaign,
    row: ImportedRow,
    rulesets: RulesetRegistry,
    blank: tuple[AnyRuleset, Side],
    on_changed: Callable[[JsonObject], object],
) -> None:
    """Open the form. A row with no statblock starts with the game and side of `blank`, and its source as notes."""
    before = Statblock.from_json(json.loads(row.record.data), rulesets) if row.record else None
    ruleset, side = blank
    if before:
        ruleset, initial = rulesets[before.profile.ruleset], before.profile.model_dump(mode="json")
    else:
        initial = {"ruleset": ruleset.id, "name": row.name, "side": side, "stats": ruleset.forms.default_stats(side)}
        initial["notes"] = row.source.text[:MAX_NOTES_LENGTH].strip()

    def submit(profile: Profile) -> None:
        statblock = before.with_profile(ruleset, profile) if before else Statblock(profile)
        if statblock != before:  # the portrait is left out, since it is put back on any mended row
            on_changed({key: value for key, value in statblock.to_json().items() if key != "portrait"})

    form = ProfileForm(ruleset.profile_model, initial, _RowVocabulary(campaign, ruleset, row.damage_types))
    unread = [f"Not read: {each}" for each in row.unread[:_MAX_UNREAD_SHOWN]]
    under = [label("\n".join(unread), "harm", font(13), wrap=True)] if unread else []
    FormDialog(parent, f"Edit {row.name or 'the statblock'}", form, submit, "Done", 880, under).open()
