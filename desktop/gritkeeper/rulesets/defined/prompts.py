"""What the GM is asked before a hit lands: the roll to hit or each target's save, and the game's own inputs."""

from pydantic import JsonValue

from gritkeeper.definitions.model import CRITICAL, Game, Input, label_of
from gritkeeper.definitions.names import ATTACKER_PREFIX, MARGIN, RANGED, condition_names
from gritkeeper.domain.abilities import Attack
from gritkeeper.domain.damage.hit import hit_total
from gritkeeper.domain.damage.roll_spec import RollSpec, parse_roll
from gritkeeper.domain.effects.modifiers import TO_HIT
from gritkeeper.domain.names import join_nonempty
from gritkeeper.domain.ruleset import uses
from gritkeeper.domain.ruleset.prompts import IncomingHit, Plan, PromptField
from gritkeeper.domain.ruleset.saves import save_fields
from gritkeeper.domain.values import MAX_NUMBER, Inputs
from gritkeeper.rulesets.defined.damage import RolledAttack, fails_save, number_to_hit, save_traits, verdict_of
from gritkeeper.rulesets.defined.dice import dice_to_hit, roll_of_save, save_stat_named
from gritkeeper.rulesets.defined.models import Edge, input_field_name
from gritkeeper.rulesets.defined.rules import set_own_name
from gritkeeper.rulesets.defined.state import State

_EDGES = {"Normal": "normal", "Advantage": "advantage", "Disadvantage": "disadvantage"}
_VERDICTS = {"As rolled": None, "Critical": "critical", "Hit": "hit", "Miss": "miss"}


def plan(state: State, incoming: IncomingHit, against_label: str) -> Plan:
    game, attack = state.program.game, incoming.attack
    inputs = _inputs_from_attack(game, incoming)
    _set_known_values(state, incoming, inputs)
    if state.is_dead:
        return Plan(inputs=inputs)
    asked = tuple(
        _input_field(state, id_, each)
        for id_, each in game.inputs.items()
        if each.is_asked and (each.when is None or state.holds(each.when))
    )
    doubles = bool(game.attack and game.attack.critical_doubles_dice)
    if stat := _save_stat(game, incoming):
        return _save_plan(state, incoming, stat, inputs, asked)
    if game.attack and incoming.is_attack:
        rolled = _attack_plan(state, incoming, against_label, inputs, asked)
        return rolled._replace(extra_dice_input="critical_dice" if doubles else "")
    skipped = "no roll to hit" if game.attack and incoming.from_combatant and not (attack and incoming.direct) else ""
    is_critical = doubles and incoming.inputs.get(input_field_name(game, CRITICAL))
    return Plan(
        inputs=inputs,
        question=", ".join(field.label for field in asked) + "?" if asked else "",
        fields=asked,
        skipped_defence=skipped,
        extra_dice_input="critical_dice" if is_critical else "",
    )


def _inputs_from_attack(game: Game, incoming: IncomingHit) -> Inputs:
    """Return the inputs that the attack itself gives, except those that the GM has marked in the tray."""
    given = {input_field_name(game, id_): getattr(incoming.attack, f"input_{id_}", None) for id_ in game.inputs}
    inputs: Inputs = {key: value for key, value in given.items() if value and key not in incoming.inputs}
    return inputs | {"ranged": True} if getattr(incoming.attack, "ranged", False) else inputs


def _set_known_values(state: State, incoming: IncomingHit, own_inputs: Inputs) -> None:
    for field, id_ in state.program.input_fields.items():
        value = incoming.inputs.get(field, own_inputs.get(field))
        state.values[id_] = int(value) if isinstance(value, int) else 0
    total = hit_total(incoming.hit) if incoming.hit else 0
    state.values.update(pierce=incoming.pierce, damage=total, dealt=total)
    set_own_name(state, RANGED, "ranged" in own_inputs)


def _input_field(state: State, id_: str, input_: Input) -> PromptField:
    by_target = input_.asked == "target"
    field = PromptField(
        (input_field_name(state.program.game, id_),),
        label_of(id_, input_),
        rolled_by="target" if by_target else "attacker",
        chosen_by_target=by_target,
        shared=not by_target,
    )
    if input_.kind == "switch":
        return field._replace(kind="checkbox", initial=bool(input_.default), if_empty="no")
    if input_.kind == "choice":
        return field._replace(kind="choice", initial=input_.default_number, choices=dict(input_.choices))
    if input_.dice:
        return field._replace(label=f"{field.label} ({input_.dice})", roll=parse_roll(input_.dice))
    return field._replace(initial=input_.default_number or None, if_empty="0")


def _save_stat(game: Game, incoming: IncomingHit) -> str | None:
    """Return the stat of the save that the GM has marked or the attack names. That attack may be another game's."""
    named = incoming.inputs.get("saving") or (incoming.is_attack and getattr(incoming.attack, "save", None))
    return save_stat_named(game, named)


def _save_plan(state: State, incoming: IncomingHit, stat: str, inputs: Inputs, asked: tuple[PromptField, ...]) -> Plan:
    game = state.program.game
    assert game.saves is not None
    label, roll = game.stat_label(stat), roll_of_save(state, stat)
    dc, success = getattr(incoming.attack, "dc", None), getattr(incoming.attack, "success", None)
    note = "This save fails, whatever the roll." if fails_save(state, stat) else ""
    if traits := save_traits(state.target):
        note = join_nonempty(" ", note, f"It has {traits[0].name}: see “If it fails”.")
    fields = (*save_fields(incoming, dc, success, roll), *_pass_with_field(state), *asked)
    return Plan("damage", inputs | {"saving": stat}, label, fields=fields, note=note, is_area=True)


def _pass_with_field(state: State) -> list[PromptField]:
    choices: dict[str, JsonValue] = {"It stays failed": None}
    for trait in save_traits(state.target):
        left = uses.uses_left(state.target, trait)
        choices[trait.name if left is None else f"{trait.name}, {left} left"] = trait.name
    field = PromptField(("pass_with",), "If it fails", "choice", None, "it stays failed", choices=choices)
    return [field._replace(rolled_by="target", chosen_by_target=True)] if len(choices) > 1 else []


def _attack_plan(
    state: State, incoming: IncomingHit, against_label: str, inputs: Inputs, asked: tuple[PromptField, ...]
) -> Plan:
    rule, against = state.program.game.attack, number_to_hit(state)
    assert rule is not None
    weapon: Attack | None = incoming.attack or incoming.weapon
    attacker, own_bonus = incoming.attacker, getattr(weapon, "to_hit", None)
    modifier = incoming.to_hit_modifier
    if attacker and rule.stat and rule.stat != TO_HIT and not getattr(weapon, "to_hit_dice", ""):
        modifier += attacker.modifier_to(rule.stat)
    dice = dice_to_hit(state.program.game, attacker.stats if attacker else None, weapon)
    roll = dice if rule.under else dice._replace(bonus=(own_bonus or 0) + modifier)
    label, choices = f"Attack {'roll' if rule.under else 'total'} ({roll.short_notation})", []
    if rule.under:
        own = getattr(weapon, "hits_on", None)
        needs = None if own is None else max(-MAX_NUMBER, min(MAX_NUMBER, own + modifier))
        choices.append(PromptField(("needs",), "Hits on", initial=needs, shared=True))
    if rule.advantage and dice.dice == 1:
        usual = _edge_from_conditions(state, incoming)
        choices.append(PromptField(("edge",), "Roll", "choice", usual, "normal", choices=_EDGES, shared=True))
        if (edge := incoming.inputs.get("edge") or usual) != "normal":
            roll = roll._replace(dice=2, keep=1 if (edge == "advantage") != rule.under else -1)
    if rule.critical_from or rule.critical_if or rule.miss_up_to or rule.critical_up_to or rule.miss_from:
        choices.append(PromptField(("verdict",), "Counts as", "choice", None, "as rolled", choices=_VERDICTS))
    decides_only = MARGIN not in state.program.used_names
    field = PromptField(("roll",), label, roll=roll, shared=True, pass_or_fail=decides_only)
    # With no statblock to give the bonus, a total that a player calls says nothing of what the dice showed.
    player_calls = attacker and attacker.profile and attacker.profile.player_rolls_dice
    bonus = None if player_calls and not own_bonus else roll.bonus
    known: Inputs = {} if bonus is None else {"bonus": bonus}
    known |= {} if dice.notation == rule.dice else {"dice": dice.notation}
    note = _critical_note(state, incoming, bonus, dice) if player_calls and rule.critical_doubles_dice else ""
    question = f"roll against {against_label} {against}".replace("  ", " ")
    if rule.under:
        question = f"roll to hit, with {-against:+} to its number" if against else "roll to hit"
    return Plan("attack", inputs | known, question, fields=(field, *choices, *asked), note=note)


def _critical_note(state: State, incoming: IncomingHit, bonus: int | None, dice: RollSpec) -> str:
    """Return what to tell a player who rolls their own damage, since the app cannot double those dice."""
    rule, total, verdict = state.program.game.attack, incoming.inputs.get("roll"), incoming.inputs.get("verdict")
    assert rule is not None
    is_marked = bool(state.values.get(CRITICAL))
    if not verdict and isinstance(total, int):
        needs = incoming.inputs.get("needs")
        roll = RolledAttack(total, bonus, dice, needs if isinstance(needs, int) else 0)
        verdict, _ = verdict_of(state, roll, is_marked)
    if verdict == "critical":
        return "A critical hit! The damage dice are rolled twice."
    if is_marked or (rule.critical_if and state.holds(rule.critical_if)):
        return "Any hit is a critical one."
    if rule.critical_up_to:
        return f"A roll of {rule.critical_up_to} or less is a critical hit."
    if rule.critical_from and bonus is not None:
        return f"A natural {rule.critical_from} is a total of {rule.critical_from + bonus}."
    return "For a critical hit, change “Counts as”."


def _edge_from_conditions(state: State, incoming: IncomingHit) -> Edge:
    rule, attacker = state.program.game.attack, incoming.attacker
    assert rule is not None
    if attacker and attacker.conditions:
        for key, name in condition_names(state.program.game).items():
            set_own_name(state, ATTACKER_PREFIX + key, attacker.find_condition(name) is not None)
    better, worse = (bool(each and state.holds(each)) for each in (rule.advantage_if, rule.disadvantage_if))
    return "normal" if better == worse else "advantage" if better else "disadvantage"
