"""What the GM is asked before a hit lands: the attack roll or each target's save, and how much goes to AP."""

from gritkeeper.domain.damage.hit import halved_hit
from gritkeeper.domain.damage.roll_spec import RollSpec
from gritkeeper.domain.ruleset.prompts import IncomingHit, Plan, PromptField
from gritkeeper.domain.ruleset.saves import save_fields
from gritkeeper.rulesets.armor_points.damage import damage_to_split
from gritkeeper.rulesets.armor_points.models import PointsAttack, PointsTarget


def plan(target: PointsTarget, incoming: IncomingHit) -> Plan:
    attack = incoming.attack if isinstance(incoming.attack, PointsAttack) else None
    to_ap, ac = _to_ap_field(target, incoming), target.effective("ac")
    if ability := incoming.inputs.get("saving") or (attack and incoming.is_attack and attack.save):
        dc, success = (attack.dc, attack.success) if attack else (None, None)
        fields = save_fields(incoming, dc, success, RollSpec(1, 20, target.effective(f"{str(ability).lower()}_save")))
        return Plan("damage", {"saving": str(ability)}, f"{ability} save", fields=(*fields, *to_ap), is_area=True)
    if incoming.is_attack:
        weapon = incoming.attack or incoming.weapon
        roll = RollSpec(1, 20, (weapon.to_hit if isinstance(weapon, PointsAttack) else 0) + incoming.to_hit_modifier)
        field = PromptField(("roll",), f"Attack total (d20{roll.bonus:+})", roll=roll, shared=True, pass_or_fail=True)
        return Plan("attack", question=f"roll against AC {ac}", fields=(field, *to_ap))
    skipped = f"no save, and no roll against AC {ac}" if incoming.from_combatant else ""
    if all(field.is_inactive for field in to_ap):
        return Plan(skipped_defence=skipped)
    damage = "the damage" if incoming.hit is None else damage_to_split(target, incoming.hit, incoming.pierce)
    return Plan(question=f"how much of {damage} goes to AP?", fields=to_ap, skipped_defence=skipped)


def _to_ap_field(target: PointsTarget, incoming: IncomingHit) -> tuple[PromptField, ...]:
    """Return the "To AP" field, or nothing if there is no AP. It is inactive while no damage gets through."""
    if not target.pools.ap:
        return ()
    hit, roll = incoming.hit, incoming.inputs.get("roll")
    is_avoided = isinstance(roll, int) and roll < target.effective("ac")
    match incoming.inputs.get("save"):
        case {"total": int(total), "dc": int(dc), "success": success} if total >= dc:
            is_avoided, hit = success == "none", hit and halved_hit(hit)
    no_choice = is_avoided or (hit is not None and not damage_to_split(target, hit, incoming.pierce))
    return (
        PromptField(
            ("to_ap",), "To AP", if_empty="all it can", minimum=0, chosen_by_target=True, is_inactive=no_choice
        ),
    )
