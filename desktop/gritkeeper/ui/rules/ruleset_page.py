"""The page for one game's house rules and conditions."""

from PySide6.QtWidgets import QWidget

from gritkeeper.campaign.campaign import Campaign
from gritkeeper.domain.fight.records import JsonObject
from gritkeeper.domain.ruleset.parts.display import Section
from gritkeeper.domain.values import Value
from gritkeeper.printing.reference import rules_in_brief
from gritkeeper.ui.forms.autosave import Autosave
from gritkeeper.ui.forms.form import Form
from gritkeeper.ui.forms.vocabulary import Vocabulary
from gritkeeper.ui.help.manual import ManualDialog
from gritkeeper.ui.rules.campaign_page import Attempt
from gritkeeper.ui.rules.cards import card, steps
from gritkeeper.ui.rules.catalogue import Catalogue
from gritkeeper.ui.widgets.controls import button
from gritkeeper.ui.widgets.labels import label, set_text_or_hide
from gritkeeper.ui.widgets.layouts import Stretch, clear_layout, hbox, vbox
from gritkeeper.ui.widgets.theme import BOLD, font


class RulesetPage(QWidget):
    def __init__(self, autosave: Autosave, ruleset_id: str, attempt: Attempt, top: QWidget | None = None) -> None:
        """A game that the campaign defines has no house rules, and gives `top` to show in their place."""
        super().__init__()
        campaign = autosave.campaign
        self._campaign, self._ruleset_id, ruleset = campaign, ruleset_id, campaign.rulesets[ruleset_id]
        title = f"the house rules of {ruleset.name}"

        def save(campaign: Campaign, house: Value) -> None:
            campaign.rulebook.revise(title, house={**campaign.rules.house, ruleset_id: house.model_dump(mode="json")})

        form = Form(ruleset.house_model, self.saved_values(), Vocabulary(campaign.encounter, ruleset))
        self.live = autosave.add(title, form, save)
        self.catalogue = Catalogue(campaign, ruleset_id, attempt)
        self.note = label("", "muted", font(13), wrap=True)
        self._steps, self._has_steps = vbox(), top is None
        self._shown_steps: list[Section] = []
        if top:
            self.setLayout(vbox(top, self.note, self.live, Stretch(self.catalogue), gap=14))
            self.live.hide()
            self.refresh()
            return
        manual = button("Its rules, and our rulings", lambda: ManualDialog(self.window(), ruleset_id).show())
        none = [] if ruleset.house_model.model_fields else [label("This game has no house rules to set.", "muted")]
        house_rules = card("House rules", *none, self.note, self.live)
        heading = hbox(label(ruleset.full_name, face=font(22, BOLD)), None, manual)
        page = vbox(heading, self._steps, house_rules, Stretch(self.catalogue), gap=14)
        self.setLayout(page)
        self.refresh()

    def saved_values(self) -> JsonObject:
        house: Value = self._campaign.rulesets[self._ruleset_id].house
        return house.model_dump(mode="json")

    def refresh(self) -> None:
        ruleset = self._campaign.rulesets[self._ruleset_id]
        self.catalogue.refresh()
        set_text_or_hide(self.note, ruleset.forms.house_rules_note())
        if self._has_steps and (sections := rules_in_brief(ruleset)[:1]) != self._shown_steps:  # they quote house rules
            self._shown_steps = sections
            clear_layout(self._steps)
            for section in sections:
                self._steps.addWidget(steps(section))
