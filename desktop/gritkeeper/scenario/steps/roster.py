"""Steps that change who is in the fight, how they take part, and their numbers."""

from collections.abc import Mapping
from typing import Any

from pydantic import StrictInt

from gritkeeper.campaign.encounter import Encounter
from gritkeeper.campaign.scene import Update
from gritkeeper.domain.commands.base import Command
from gritkeeper.domain.commands.damage import FullRestore, SetValues
from gritkeeper.domain.commands.placement import SetLeader, SetPlacement, Withdraw
from gritkeeper.domain.commands.roster import EditCombatant, RemoveCombatants, three_way_merge
from gritkeeper.domain.fight.records import JsonObject
from gritkeeper.domain.fight.state import ArrivalRound
from gritkeeper.domain.profile import Side
from gritkeeper.domain.values import Flag, Label, Refusal
from gritkeeper.scenario.cast import Cast, CombatantName, InvalidField, TargetNames, read_profile
from gritkeeper.scenario.steps.base import RunStep, SingleTargetStep, StepModel, require_present, run_command
from gritkeeper.scenario.steps.turns import PassesTurnStep


class AddStep(StepModel):
    combatant: dict[str, Any]

    def prepare(self, cast: Cast) -> RunStep:
        return run_command(cast.enter(self.combatant))


class RemoveStep(PassesTurnStep):
    target: TargetNames

    def prepare(self, cast: Cast) -> RunStep:
        targets = cast.ids(self.target)
        return lambda encounter: encounter.execute(
            RemoveCombatants(targets=targets, tick_rolls=self.tick_rolls(encounter, cast))
        )


class StatusStep(StepModel):
    """A step that needs only its targets."""

    target: TargetNames

    def prepare(self, cast: Cast) -> RunStep:
        targets = cast.ids(self.target)
        commands: Mapping[str, Command] = {
            "flee": Withdraw(targets=targets, how="fled"),
            "surrender": Withdraw(targets=targets, how="surrendered"),
            "rejoin": Withdraw(targets=targets, how=None),
            "hide": SetPlacement(targets=targets, hidden=True),
            "reveal": SetPlacement(targets=targets, hidden=False),
            "restore": FullRestore(targets=targets),
        }
        return run_command(commands[self.do])


class SideStep(StepModel):
    target: TargetNames
    side: Side

    def prepare(self, cast: Cast) -> RunStep:
        return run_command(SetPlacement(targets=cast.ids(self.target), side=self.side))


class PlaceStep(StepModel):
    target: TargetNames
    alias: Label | None = None
    arrives: ArrivalRound | None = None
    grouped: Flag | None = None

    def prepare(self, cast: Cast) -> RunStep:
        fields = self.model_dump(include={"alias", "arrives", "grouped"}, exclude_none=True)
        if not fields:
            raise InvalidField("alias, arrives or grouped is missing")
        if self.grouped:
            cast.reserve_id()  # the new group takes one
        return run_command(SetPlacement(targets=cast.ids(self.target), **fields))


class CompanionStep(StepModel):
    target: TargetNames
    of: CombatantName | None

    def prepare(self, cast: Cast) -> RunStep:
        return run_command(SetLeader(targets=cast.ids(self.target), leader=cast[self.of].who if self.of else None))


class SetStep(SingleTargetStep):
    values: dict[str, StrictInt]

    def prepare(self, cast: Cast) -> RunStep:
        who = cast[self.target].who

        def run(encounter: Encounter) -> Update:
            require_present(encounter, who)
            editable = encounter.ruleset_of(who).editable_values(encounter.fight.target(who))
            ids = {name.lower(): each.id for each in editable for name in (each.label, each.id)}
            if unknown := [name for name in self.values if name.lower() not in ids]:
                known = ", ".join(each.id for each in editable) or "nothing to set"
                raise Refusal(f"{self.target} has no {unknown[0]}. It has: {known}.")
            values = {ids[name.lower()]: value for name, value in self.values.items()}
            return encounter.execute(SetValues(who=who, values=values))

        return run


class EditStep(SingleTargetStep):
    changes: dict[str, Any]

    def prepare(self, cast: Cast) -> RunStep:
        member = cast[self.target]
        if fixed := self.changes.keys() & {"name", "ruleset"}:
            raise InvalidField(f"changes.{min(fixed)} cannot be changed in a scenario")
        edited = read_profile(member.ruleset, self._changed(member.profile.model_dump(mode="json")))
        cast[self.target] = member._replace(profile=edited)

        def run(encounter: Encounter) -> Update:
            require_present(encounter, member.who)
            fields = self._changed(encounter.fight.profiles[member.who].model_dump(mode="json"))
            try:  # earlier steps may have changed it, by giving away an item for example
                profile = read_profile(member.ruleset, fields)
            except ValueError:
                raise Refusal(f"Those changes no longer fit {self.target}.") from None
            return encounter.execute(EditCombatant(who=member.who, profile=profile))

        return run

    def _changed(self, profile: JsonObject) -> JsonObject:
        """Return the profile with the changes. Stats change one by one, and any list is replaced whole."""
        changed: JsonObject = three_way_merge({"stats": {}}, {"stats": {}} | self.changes, profile)
        return changed
