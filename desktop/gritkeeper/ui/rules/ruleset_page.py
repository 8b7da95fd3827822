"""One game's house rules and conditions."""

from PySide6.QtWidgets import QWidget

from gritkeeper.campaign.campaign import Campaign
from gritkeeper.domain.fight.records import JsonObject
from gritkeeper.domain.values import Value
from gritkeeper.ui.forms.autosave import Autosave
from gritkeeper.ui.forms.form import Form
from gritkeeper.ui.forms.vocabulary import Vocabulary
from gritkeeper.ui.help.manual import show_help
from gritkeeper.ui.rules.campaign_page import Attempt
from gritkeeper.ui.rules.catalogue import Catalogue
from gritkeeper.ui.widgets.basic import button, hbox, label, say, vbox
from gritkeeper.ui.widgets.theme import BOLD, STRONG, font


class RulesetPage(QWidget):
    def __init__(self, autosave: Autosave, id_: str, attempt: Attempt) -> None:
        super().__init__()
        campaign = autosave.campaign
        self._campaign, self._id, game = campaign, id_, campaign.rulesets[id_]
        ruleset = game
        title = f"the house rules of {ruleset.name}"

        def save(into: Campaign, house: Value) -> None:
            into.rulebook.revise(title, house={**into.rules.house, id_: house.model_dump(mode="json")})

        form = Form(ruleset.house_model, self.stored(), Vocabulary(campaign.encounter, game))
        self.live = autosave.add(title, form, save)
        self.catalogue = Catalogue(campaign, id_, attempt)
        manual = button("Its rules, and our rulings", lambda: show_help(self.window(), id_))
        none = [] if ruleset.house_model.model_fields else [label("This game has no house rules to set.", "muted")]
        self.note = label("", "muted", font(13), wrap=True)
        page = vbox(
            hbox(label(ruleset.full_name, face=font(22, BOLD)), None, manual),
            vbox(label("House rules", face=font(16, STRONG)), *none, self.note, self.live, gap=2),
            self.catalogue,
            gap=14,
        )
        page.setStretchFactor(self.catalogue, 1)
        self.setLayout(page)
        self._show_note()

    def stored(self) -> JsonObject:
        house: Value = self._campaign.rulesets[self._id].house
        return house.model_dump(mode="json")

    def refresh(self) -> None:
        self.catalogue.refresh()
        self._show_note()

    def _show_note(self) -> None:
        say(self.note, self._campaign.rulesets[self._id].forms.house_rules_note())
