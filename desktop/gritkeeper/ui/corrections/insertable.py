"""The kinds of entry that can be inserted, each as the command that its editor starts from."""

from gritkeeper.campaign.scene import Scene
from gritkeeper.domain.commands.abilities import UseAbility
from gritkeeper.domain.commands.base import Command
from gritkeeper.domain.commands.clocks import AdvanceClock
from gritkeeper.domain.commands.conditions import ApplyCondition
from gritkeeper.domain.commands.damage import DamageTarget, DealDamage, RunAction
from gritkeeper.domain.commands.log_only import RollDice, WriteLogNote
from gritkeeper.domain.commands.placement import Withdraw
from gritkeeper.domain.commands.turn_order import NextTurn, SetRound
from gritkeeper.domain.damage.receipt import CHECK_PREFIX
from gritkeeper.domain.fight.state import Fight
from gritkeeper.ui.corrections.ability_editor import abilities_to_use
from gritkeeper.ui.corrections.log_editors import own_clocks


def likely_target(fight: Fight, selected_then: int | None, selected_now: int | None) -> int | None:
    """Return the selected combatant, or another if that one is acting or is a hazard: those are unlikely targets."""
    creatures = [who for who in fight.lineup if not fight.profiles[who].side.is_hazard]
    if selected_then is None or (selected_then in creatures and selected_then != fight.active):
        return selected_then
    side = fight.profiles[selected_then].side
    foes = [who for who in creatures if fight.profiles[who].side.opposes(side)]
    others = (who for who in (selected_now, *foes) if who != selected_then)
    return next((who for who in (*others, selected_then, *creatures) if who in creatures), None)


def insertable_commands(scene: Scene, who: int | None) -> dict[str, Command]:
    """Return those that this fight has a use for, by label. `model_construct` leaves a required field empty."""
    fight, commands = scene.fight, dict[str, Command]()
    if who:
        commands["A hit"] = DealDamage(targets=(DamageTarget(who=who),), hit=(), by=fight.active)
        commands["Healing"] = RunAction(action="heal", targets=(who,))
        commands["Temporary health"] = RunAction(action="temp", targets=(who,))
        commands["A condition"] = ApplyCondition.model_construct(targets=(who,), name="", by=fight.active)
        if abilities := abilities_to_use(fight):
            by, name = max(abilities, key=lambda ability: ability[0] == fight.active)
            commands["An ability"] = UseAbility(by=by, name=name)
        commands["Fleeing"] = Withdraw(targets=(who,), how="fled")
        for id_, kind in scene.ruleset_of(who).actions.items():
            if id_.startswith(CHECK_PREFIX):
                commands[f"A check: {kind.label}"] = RunAction(action=id_, targets=(who,))
    commands["Next turn"] = NextTurn()
    if clocks := own_clocks(fight):
        commands["A clock's advance"] = AdvanceClock(id=clocks[0].id)
    commands["A roll"] = RollDice.model_construct(formula="", total=None)  # type: ignore[arg-type]
    commands["A note"] = WriteLogNote.model_construct(text="")
    if fight.has_begun:
        commands["A round number"] = SetRound(round=fight.turn.round)
    return commands
