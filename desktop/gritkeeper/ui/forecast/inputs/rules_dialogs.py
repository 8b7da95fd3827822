"""Opens a game's house rules, or its definition, so that the GM can try a change to them."""

from collections.abc import Callable

from gritkeeper.campaign.own_games.comparison import compare_games
from gritkeeper.campaign.own_games.revising import definition_in, rules_with_game
from gritkeeper.definitions.model import Game
from gritkeeper.domain.ruleset.campaign_rules import CampaignRules
from gritkeeper.domain.values import Value, copy_with, form_field_of
from gritkeeper.rulesets import rulesets_under
from gritkeeper.ui.forms.dialog import FormDialog
from gritkeeper.ui.forms.form import Form
from gritkeeper.ui.forms.vocabulary import Vocabulary
from gritkeeper.ui.game_editor.dialog import GameEditor
from gritkeeper.ui.screen import EncounterScreen

OnTry = Callable[[CampaignRules, str], object]  # takes the rules, and how they differ from the saved ones


def open_rules(screen: EncounterScreen, id_: str, rules: CampaignRules, on_try: OnTry) -> None:
    """`rules` are those to start from, with whatever is being tried."""
    (_open_definition if id_ in rules.games else _open_house_rules)(screen, id_, rules, on_try)


def _open_house_rules(screen: EncounterScreen, id_: str, rules: CampaignRules, on_try: OnTry) -> None:
    ruleset, saved = rulesets_under(rules)[id_], screen.encounter.rulesets[id_].house

    def submit(house: Value) -> None:
        forms = {name: form_field_of(field) for name, field in type(house).model_fields.items()}
        changed = (form.label for name, form in forms.items() if form and getattr(house, name) != getattr(saved, name))
        tried = copy_with(rules, house=rules.house | {id_: house.model_dump(mode="json")})
        on_try(tried, f"{ruleset.name}: changes to {', '.join(changed)}")

    form = Form(ruleset.house_model, ruleset.house.model_dump(mode="json"), Vocabulary(screen.encounter, ruleset))
    FormDialog(screen, f"Try other house rules for {ruleset.name}", form, submit, "Try it", 760).open()


def _open_definition(screen: EncounterScreen, id_: str, rules: CampaignRules, on_try: OnTry) -> None:
    saved = definition_in(screen.encounter.rules, id_)

    def try_game(game: Game) -> None:
        tried = rules_with_game(rules, game)
        effects = " ".join(effect.text for effect in compare_games(saved, definition_in(tried, id_)))
        on_try(tried, f"{saved.title}: {effects.removesuffix('.') or 'another definition'}")

    GameEditor(screen, screen.campaign, definition_in(rules, id_), try_game=try_game).open()
