"""Asks for a new campaign's name and game, and for the starter statblocks to put in it."""

from collections.abc import Callable
from typing import Annotated, Any, Literal

from pydantic import create_model
from PySide6.QtWidgets import QWidget

from gritkeeper.campaign.bestiary.starters import starter_statblocks
from gritkeeper.campaign.campaign import Campaign
from gritkeeper.campaign.default_rules import rules_with_defaults
from gritkeeper.campaign.files.open import unsaved_campaign
from gritkeeper.domain.values import FormField, Name, Value
from gritkeeper.rulesets import built_in_rulesets
from gritkeeper.ui.forms.dialog import open_form
from gritkeeper.ui.forms.vocabulary import ruleset_field

_PARTY_CHOICES = ("My own: I will type or import them", "The game's sample party of four")


def ask_new_campaign(parent: QWidget, on_created: Callable[[Campaign], object]) -> None:
    def create(answer: Any) -> None:
        with_party, starters = answer.party == "sample", starter_statblocks(answer.ruleset)
        statblocks = [starter for starter in starters if (with_party if starter.in_party else answer.bestiary)]
        rules = rules_with_defaults({"ruleset": answer.ruleset})
        on_created(unsaved_campaign(answer.name, rules=rules, statblocks=statblocks))

    model = create_model(
        "NewCampaign",
        __base__=Value,
        name=Annotated[Name, FormField("Campaign name", width=6)],
        ruleset=ruleset_field(built_in_rulesets(), "Game", 6),
        party=Annotated[Literal["own", "sample"], FormField("Party", choices=_PARTY_CHOICES, width=6)],
        bestiary=Annotated[bool, FormField("Start with the game's starter bestiary")],
    )
    open_form(parent, "New campaign", model, {"name": "My campaign", "bestiary": True}, create, "Start")
