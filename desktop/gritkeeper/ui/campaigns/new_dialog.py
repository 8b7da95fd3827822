"""Asks for a new campaign's name and game, and for the starter statblocks to put in it."""

from collections.abc import Callable
from typing import Annotated, Any, Literal

from pydantic import create_model
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from gritkeeper.campaign.bestiary.starters import starter_statblocks
from gritkeeper.campaign.campaign import Campaign
from gritkeeper.campaign.default_rules import rules_with_defaults
from gritkeeper.campaign.files.open import unsaved_campaign
from gritkeeper.campaign.games.shipped import CAMPAIGN_GAMES, PLAINEST_GAME, shipped_definition
from gritkeeper.domain.values import FormField, Name, Value
from gritkeeper.rulesets import built_in_rulesets
from gritkeeper.ui.forms.dialog import FormDialog
from gritkeeper.ui.forms.form import Form
from gritkeeper.ui.forms.vocabulary import choice_annotation
from gritkeeper.ui.widgets.labels import label
from gritkeeper.ui.widgets.theme import font

OWN_GAME = "own game"  # no game's id has a space
_HINT_LINES = 3
_PARTY_CHOICES = ("My own: I will type or import them", "The game's sample party")
_OWN_GAME_HINT = "Next, you build it from pieces such as armor and shields, or import a game's file."


def ask_new_campaign(parent: QWidget, last_ruleset: str, on_created: Callable[[Campaign, bool], object]) -> None:
    """`on_created` is also told whether the GM wants a game of their own. Until they add it, the plainest is played."""

    def create(answer: Any) -> None:
        is_own = answer.ruleset == OWN_GAME
        with_party, starters = answer.party == "sample", [] if is_own else starter_statblocks(answer.ruleset)
        statblocks = [starter for starter in starters if (with_party if starter.in_party else answer.bestiary)]
        rules = rules_with_defaults({"ruleset": PLAINEST_GAME if is_own else answer.ruleset})
        on_created(unsaved_campaign(answer.name, rules=rules, statblocks=statblocks), is_own)

    def show_hint() -> None:
        """Fields are disabled and not hidden, and the hint keeps its height, so that the buttons stay in place."""
        chosen = form.editor("ruleset").read()
        hint.setText(hints.get(chosen, ""))
        for field in ("party", "bestiary"):
            form.editor(field).widget.setEnabled(chosen != OWN_GAME)

    names = {id_: shipped_definition(id_)["name"] for id_ in CAMPAIGN_GAMES}
    names |= {id_: ruleset.full_name for id_, ruleset in built_in_rulesets().items()}
    hints = {id_: f"{names[id_]}: {shipped_definition(id_)['description']}" for id_ in CAMPAIGN_GAMES}
    hints[OWN_GAME] = _OWN_GAME_HINT
    party = FormField("Party", choices=_PARTY_CHOICES, width=6)
    fields: dict[str, Any] = {
        "name": Annotated[Name, FormField("Campaign name", width=6)],
        "ruleset": choice_annotation(names | {OWN_GAME: "A game of my own…"}, FormField("Game", width=6)),
        "party": (Annotated[Literal["own", "sample"], party], "own"),
        "bestiary": (Annotated[bool, FormField("Start with the game's starter bestiary")], True),
    }
    model = create_model("NewCampaign", __base__=Value, **fields)
    ruleset = last_ruleset if last_ruleset in names else CAMPAIGN_GAMES[0]
    form = Form(model, {"name": "My campaign", "ruleset": ruleset, "bestiary": True})
    hint = label("", "muted", font(13), wrap=True)
    hint.setAlignment(Qt.AlignmentFlag.AlignTop)
    hint.setFixedHeight(_HINT_LINES * hint.fontMetrics().lineSpacing() + 2)
    form.changed.connect(show_hint)
    dialog = FormDialog(parent, "New campaign", form, create, "Start", under=[hint])
    show_hint()
    dialog.open()
