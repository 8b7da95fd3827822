"""One game's house rules and conditions."""

from functools import partial

from PySide6.QtWidgets import QWidget

from gritkeeper.campaign.campaign import Campaign
from gritkeeper.domain.values import Value
from gritkeeper.ui.forms.form import Form
from gritkeeper.ui.forms.live_form import LiveForm
from gritkeeper.ui.forms.vocabulary import Vocabulary
from gritkeeper.ui.manual import show_help
from gritkeeper.ui.rules.campaign_page import Attempt
from gritkeeper.ui.rules.catalogue import Catalogue
from gritkeeper.ui.theme import BOLD, STRONG, font
from gritkeeper.ui.widgets import across, button, down, label


class RulesetPage(QWidget):
    def __init__(self, campaign: Campaign, id_: str, attempt: Attempt) -> None:
        super().__init__()
        game = campaign.games[id_]
        ruleset = game.ruleset

        def save(house: Value) -> None:
            houses = {**campaign.rules.house, id_: house.model_dump(mode="json")}
            attempt(partial(campaign.rulebook.revise, f"the house rules of {ruleset.name}", house=houses))

        form = Form(ruleset.house_model, ruleset.house.model_dump(mode="json"), Vocabulary(campaign.encounter, game))
        self.live = LiveForm(form, save)
        self.catalogue = Catalogue(campaign, id_, attempt)
        manual = button("Its rules, and our rulings", lambda: show_help(self.window(), id_))
        none = [] if ruleset.house_model.model_fields else [label("This game leaves nothing to choose.", "muted")]
        page = down(
            across(label(ruleset.name, face=font(22, BOLD)), None, manual),
            down(label("House rules", face=font(16, STRONG)), *none, self.live, gap=2),
            self.catalogue,
            gap=14,
        )
        page.setStretchFactor(self.catalogue, 1)
        self.setLayout(page)

    def refresh(self) -> None:
        self.catalogue.refresh()
