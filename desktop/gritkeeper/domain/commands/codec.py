"""A command as a campaign file keeps it: `{its stored name: its fields}`."""

from gritkeeper.domain.commands.base import Command
from gritkeeper.domain.commands.conditions import Afflict, ChangeCondition, Clear, ClearOne
from gritkeeper.domain.commands.damage import Act, MakeWhole, SetDials, Strike
from gritkeeper.domain.commands.encounter import End, Link, RenameFight, Settle, WriteNotes
from gritkeeper.domain.commands.placement import Place
from gritkeeper.domain.commands.roster import Add, Edit, Remove, Tune
from gritkeeper.domain.commands.turn_order import ActNow, Delay, LineUp, Move, NextTurn, SetInitiative
from gritkeeper.domain.fight.records import Json
from gritkeeper.domain.ruleset.base import Rulesets

_ALL: tuple[type[Command], ...] = (
    *(Strike, Act, SetDials, MakeWhole),
    *(Afflict, ChangeCondition, ClearOne, Clear),
    *(LineUp, SetInitiative, Move, NextTurn, Delay, ActNow),
    *(Add, Edit, Tune, Remove, Place),
    *(RenameFight, WriteNotes, Link, Settle, End),
)
KINDS = {kind.stored_name: kind for kind in _ALL}


def as_stored(command: Command) -> Json:
    return {command.stored_name: command.model_dump(mode="json")}


def from_stored(stored: Json, rulesets: Rulesets) -> Command:
    [(name, fields)] = stored.items()
    return KINDS[name].model_validate(fields, context=rulesets)
