"""Finds the model for a step's `do`."""

from collections.abc import Mapping

from gritkeeper.domain.damage.receipt import CHECK_PREFIX
from gritkeeper.domain.ruleset.actions import DamageAction
from gritkeeper.scenario.cast import Cast, InvalidField
from gritkeeper.scenario.steps import abilities, conditions, healing, hits, roster, table_aids, turns
from gritkeeper.scenario.steps.base import StepModel

COMMON_STEPS: Mapping[str, type[StepModel]] = {
    "damage": hits.DamageStep,
    "use": abilities.UseStep,
    "give": abilities.GiveStep,
    "condition": conditions.ConditionStep,
    "change_condition": conditions.ChangeConditionStep,
    "clear": conditions.ClearStep,
    "next_turn": turns.NextTurnStep,
    "delay": turns.DelayStep,
    **dict.fromkeys(("undo", "redo"), turns.HistoryStep),
    **dict.fromkeys(("act_now", "interrupt", "unready"), turns.OutOfTurnStep),
    "ready": turns.ReadyStep,
    "initiative": turns.InitiativeStep,
    "order": turns.OrderStep,
    "move": turns.MoveStep,
    "round": turns.RoundStep,
    "end": turns.EndStep,
    "add": roster.AddStep,
    "remove": roster.RemoveStep,
    **dict.fromkeys(("flee", "surrender", "rejoin", "hide", "reveal", "restore"), roster.StatusStep),
    "side": roster.SideStep,
    "place": roster.PlaceStep,
    "companion": roster.CompanionStep,
    "set": roster.SetStep,
    "edit": roster.EditStep,
    "clock": table_aids.SetClockStep,
    "advance_clock": table_aids.AdvanceClockStep,
    "remove_clock": table_aids.RemoveClockStep,
    "roll": table_aids.RollStep,
    "roll_check": table_aids.CheckStep,
    "note": table_aids.NoteStep,
}


def step_model(verb: str, cast: Cast) -> type[StepModel]:
    if verb in COMMON_STEPS:
        return COMMON_STEPS[verb]
    for ruleset in cast.rulesets:
        if verb in ruleset.actions:  # rulesets that share a verb must agree on whether it deals damage
            if verb.startswith(CHECK_PREFIX):
                return hits.GameCheckStep
            if verb in ("heal", "temp"):
                return healing.HealingStep
            deals_damage = issubclass(ruleset.actions[verb].model, DamageAction)
            return hits.RulesetHitStep if deals_damage else hits.RulesetActionStep
    raise InvalidField(f"do is “{verb}”, which is not a known step")
