"""The Fight screen's dialogs, each ending in one command."""

from typing import TYPE_CHECKING, Annotated, Any

from pydantic import BaseModel, create_model

from gritkeeper.domain.commands.encounter import RenameFight
from gritkeeper.domain.commands.order import SetInitiative
from gritkeeper.domain.commands.pools import SetDials
from gritkeeper.domain.commands.roster import Add, Edit, Newcomer
from gritkeeper.domain.values import Ask, Name, Signed, Value, Whole
from gritkeeper.ui.fight.action_dialog import ActionDialog
from gritkeeper.ui.fight.cargo import Affliction
from gritkeeper.ui.fight.combatant_dialog import CombatantDialog
from gritkeeper.ui.fight.condition_dialog import ask_condition, ask_condition_change
from gritkeeper.ui.fight.initiative_dialog import InitiativeDialog
from gritkeeper.ui.forms.dialog import ask

if TYPE_CHECKING:
    from gritkeeper.ui.fight.screen import FightScreen


class _Named(Value):
    name: Annotated[Name, Ask("Name", width=6)]


class _NewEncounter(_Named):
    party: Annotated[bool, Ask("Bring the party along, unhurt")] = True


class _Initiative(Value):
    initiative: Annotated[Signed | None, Ask("Initiative", blank="none", width=6)] = None


class Editing:
    def __init__(self, screen: "FightScreen") -> None:
        self._screen, self._scene = screen, screen.scene

    def add(self) -> None:
        CombatantDialog(self._screen, self._scene, None, self._admit).open()

    def edit(self) -> None:
        CombatantDialog(self._screen, self._scene, self._screen.subject, self._scene.execute).open()

    def duplicate(self) -> None:
        fight, who = self._scene.fight, self._screen.subject
        newcomer = Newcomer(who=fight.order.last_id + 1, initiative=fight.seats[who].initiative)
        self._screen.attempt(lambda: self._admit(Add(profile=fight.profiles[who], newcomers=(newcomer,))))

    def _admit(self, command: Add | Edit) -> None:
        first = self._scene.fight.order.last_id + 1
        self._scene.execute(command)
        self._screen.table.select([first])
        self._screen.table.reveal(first)

    def rename(self) -> None:
        who = self._screen.subject
        profile = self._scene.fight.profiles[who]

        def then(answer: _Named) -> None:
            self._scene.execute(Edit(who=who, profile=profile.named(answer.name)))

        ask(self._screen, f"Rename {profile.name}", _Named, {"name": profile.name}, then, "Rename")

    def set_initiative(self) -> None:
        who, fight = self._screen.subject, self._scene.fight

        def then(answer: _Initiative) -> None:
            self._scene.execute(SetInitiative(who=who, initiative=answer.initiative))

        start = {"initiative": fight.seats[who].initiative}
        ask(self._screen, fight.profiles[who].name, _Initiative, start, then, "Set")

    def line_up(self) -> None:
        InitiativeDialog(self._screen, self._scene).open()

    def set_by_hand(self) -> None:
        who, scene = self._screen.subject, self._scene
        dials = scene.game(who).ruleset.dials(scene.fight.target(who))
        fields: dict[str, Any] = {
            dial.label: Annotated[bool, Ask(dial.label)]
            if dial.is_tick
            else Annotated[Whole, Ask(dial.label, dial.help, layer=dial.layer, width=2)]
            for dial in dials
        }
        start = {dial.label: dial.value for dial in dials}

        def then(answer: BaseModel) -> None:
            if turned := {label: int(value) for label, value in answer if value != start[label]}:
                scene.execute(SetDials(who=who, dials=turned))

        title = f"Set {scene.fight.profiles[who].name} by hand"
        ask(self._screen, title, create_model("Dials", **fields), start, then, "Set")

    def act(self, action: str, who: int | None = None) -> None:
        """On all the selected who play the subject's game, unless one is named."""
        scene, screen = self._scene, self._screen
        if who is None:
            game = scene.game(screen.subject)
            targets = tuple(each for each in screen.table.selected() if scene.game(each) is game)
        else:
            targets = (who,)
        ActionDialog(screen, scene, action, targets).open()

    def add_condition(self) -> None:
        screen = self._screen
        ask_condition(screen, self._scene, screen.table.selected(), screen.tray.hand.attacker, {})

    def complete_condition(self, cargo: Affliction, targets: tuple[int, ...]) -> None:
        ask_condition(self._screen, self._scene, targets, cargo.by, {"name": cargo.name, "amount": cargo.amount})

    def change_condition(self, place: int) -> None:
        ask_condition_change(self._screen, self._scene, self._screen.subject, place)

    def new_encounter(self) -> None:
        scene, fight = self._scene, self._scene.fight
        party = [fight.profiles[who] for who in fight.lineup if fight.profiles[who].side == "party"]

        def then(answer: _Named) -> None:
            brought = party if isinstance(answer, _NewEncounter) and answer.party else []
            setup = [
                Add(profile=profile, newcomers=(Newcomer(who=who),), number_namesakes=False)
                for who, profile in enumerate(brought, 1)
            ]
            scene.turn_to(scene.campaign.new_encounter(answer.name, setup))

        start = {"name": f"Encounter {len(scene.campaign.outlines()) + 1}"}
        ask(self._screen, "New encounter", _NewEncounter if party else _Named, start, then, "Create")

    def rename_encounter(self) -> None:
        def then(answer: _Named) -> None:
            self._scene.execute(RenameFight(name=answer.name))

        ask(self._screen, "Rename encounter", _Named, {"name": self._scene.fight.heading.name}, then, "Rename")
