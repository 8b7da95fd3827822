"""Converts a command to and from the JSON in a campaign file, which is `{stored name: fields}`."""

from gritkeeper.domain.commands.abilities import GiveItem, UseAbility
from gritkeeper.domain.commands.base import Command
from gritkeeper.domain.commands.clocks import AdvanceClock, SetClock
from gritkeeper.domain.commands.conditions import ApplyCondition, ChangeCondition, ClearCondition, ClearOneCondition
from gritkeeper.domain.commands.damage import DealDamage, FullRestore, RunAction, SetValues
from gritkeeper.domain.commands.encounter import EndFight, LinkStatblock, RenameFight, ResolvePartyConflict, WriteNotes
from gritkeeper.domain.commands.interrupts import Interrupt, Ready, Resume
from gritkeeper.domain.commands.log_only import RollDice, WriteLogNote
from gritkeeper.domain.commands.placement import SetLeader, SetPlacement, Withdraw
from gritkeeper.domain.commands.roster import AddCombatants, ApplyTuning, EditCombatant, RemoveCombatants
from gritkeeper.domain.commands.turn_order import (
    ActNow,
    Delay,
    MoveInTurnOrder,
    NextTurn,
    SetInitiative,
    SetRound,
    SetTurnOrder,
)
from gritkeeper.domain.fight.records import JsonObject
from gritkeeper.domain.ruleset.registry import RulesetRegistry

_COMMANDS: tuple[type[Command], ...] = (
    *(DealDamage, RunAction, SetValues, FullRestore),
    *(ApplyCondition, ChangeCondition, ClearOneCondition, ClearCondition),
    *(SetTurnOrder, SetInitiative, MoveInTurnOrder, NextTurn, Delay, ActNow),
    *(SetRound, Ready, Interrupt, Resume),
    *(UseAbility, GiveItem, SetClock, AdvanceClock, RollDice, WriteLogNote),
    *(Withdraw, SetLeader),
    *(AddCombatants, EditCombatant, ApplyTuning, RemoveCombatants, SetPlacement),
    *(RenameFight, WriteNotes, LinkStatblock, ResolvePartyConflict, EndFight),
)
COMMAND_CLASSES = {command.stored_name: command for command in _COMMANDS}


def encode_command(command: Command) -> JsonObject:
    return {command.stored_name: command.model_dump(mode="json")}


def decode_command(stored: JsonObject, rulesets: RulesetRegistry) -> Command:
    [(name, fields)] = stored.items()
    return COMMAND_CLASSES[name].model_validate(fields, context=rulesets)
