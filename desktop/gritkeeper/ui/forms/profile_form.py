"""The form for a statblock. Its abilities complete the names of its own counters, phases, items and attacks."""

from functools import partial
from typing import Any

from pydantic import BaseModel
from PySide6.QtWidgets import QLineEdit

from gritkeeper.domain.abilities import Ability
from gritkeeper.domain.fight.records import JsonObject
from gritkeeper.domain.profile import Side
from gritkeeper.domain.values import FormField
from gritkeeper.ui.forms.completion import ClauseLineEdit
from gritkeeper.ui.forms.editors import NO_OVERRIDES, Editor, Overrides, editor_for
from gritkeeper.ui.forms.effect_fields import add_effect_button
from gritkeeper.ui.forms.form import Form

# For each field of an ability that names something, the path of the list that has those names.
_NAMED_LISTS = {
    "counter": ("counters",),
    "phase": ("stats", "phases"),
    "item": ("stats", "items"),
    "then": ("attacks",),
}


class ProfileForm(Form[Any]):
    def make_editor(self, model: type[BaseModel], name: str, form_field: FormField) -> Editor:
        if issubclass(model, Ability) and name in _NAMED_LISTS:
            line = ClauseLineEdit(partial(self._names_for, name))
            return editor_for(model.model_fields[name], form_field, self.vocabulary, line)
        editor = super().make_editor(model, name, form_field)
        if form_field.suggest == "conditions" and self.vocabulary and isinstance(editor.widget, QLineEdit):
            add_effect_button(editor.widget, self.vocabulary)
        return editor

    def read(self, overrides: Overrides = NO_OVERRIDES) -> JsonObject:
        """Keep the values that a defined game has set aside, which no field shows. An attack's go by its name."""
        values, attacks = super().read(overrides), self._initial.get("attacks", ())
        pairs = [(self._initial.get("stats", {}), values.get("stats", {}))]
        pairs += [
            (old, new) for old in attacks for new in values.get("attacks", ()) if old.get("name") == new.get("name")
        ]
        for old, new in pairs:
            if "retired" in old:
                new["retired"] = old["retired"]
        return values

    def meets(self, path: str, wanted: object) -> bool:
        # A hazard's attack needs the fields of an enemy's, such as the TN to defend against.
        return super().meets(path, wanted) or (wanted == Side.ENEMY and super().meets(path, Side.HAZARD))

    def _names_for(self, field_name: str) -> list[str]:
        rows = self.editor(*_NAMED_LISTS[field_name]).read()
        if field_name == "item":  # a game's own gear, such as a pool of armor, is an item too
            rows = [row for path in self.paths_where(lambda each: each.is_gear) for row in self.editor(*path).read()]
        return [row["name"] for row in rows if "name" in row]
