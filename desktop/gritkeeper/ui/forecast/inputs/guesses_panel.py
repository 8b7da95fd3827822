"""A form for each game whose forecast needs the GM to guess some odds. The guesses are saved as house rules."""

from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtWidgets import QWidget

from gritkeeper.campaign.campaign import Campaign
from gritkeeper.domain.values import Value, form_field_of
from gritkeeper.ui.forms.form import Form
from gritkeeper.ui.forms.live_form import LiveForm
from gritkeeper.ui.widgets.labels import label, shrinkable
from gritkeeper.ui.widgets.layouts import clear_layout, vbox
from gritkeeper.ui.widgets.theme import font


class GuessesPanel(QWidget):
    def __init__(self, campaign: Campaign, attempt: Callable[[Callable[[], object]], bool]) -> None:
        super().__init__()
        self._campaign, self._attempt = campaign, attempt
        self._forms: dict[str, LiveForm[Any]] = {}  # by game
        self._layout = vbox(gap=2)
        self.setLayout(self._layout)

    def flush(self) -> None:
        for form in self._forms.values():
            form.flush()

    def fill(self, games: list[str]) -> None:
        rulesets = self._campaign.rulesets
        field_names = {id_: name for id_ in games if (name := rulesets[id_].forecast.guessed_odds_field)}
        if field_names.keys() != self._forms.keys():
            clear_layout(self._layout)
            self._forms = {}
            for id_, name in field_names.items():
                form = Form(type(getattr(rulesets[id_].house, name)), {})
                self._forms[id_] = LiveForm(form, partial(self._save, id_))
                field = form_field_of(rulesets[id_].house_model.model_fields[name])
                prompt = f"Your saved guess. {field.help if field else ''}, in %:"
                self._layout.addWidget(shrinkable(label(prompt, "muted", font(13))))
                self._layout.addWidget(self._forms[id_])
        for id_, name in field_names.items():
            self._forms[id_].show_values(getattr(rulesets[id_].house, name).model_dump(mode="json"))

    def _save(self, id_: str, guess: Value) -> None:
        ruleset = self._campaign.rulesets[id_]
        options = ruleset.house.model_dump(mode="json")
        options[ruleset.forecast.guessed_odds_field] = guess.model_dump(mode="json")
        house = self._campaign.rules.house | {id_: options}
        self._attempt(partial(self._campaign.rulebook.revise, "your guess for forecasts", house=house))
