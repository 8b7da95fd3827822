"""What a hit asks of the table: the attack roll or each target's save, and the AP split."""

from gritkeeper.domain.damage.hit import halved
from gritkeeper.domain.ruleset.prompts import IncomingHit, Plan, PromptField, RollSpec
from gritkeeper.rulesets.armor_points.damage import to_share
from gritkeeper.rulesets.armor_points.models import PointsAttack, PointsTarget


def plan(target: PointsTarget, incoming: IncomingHit) -> Plan:
    attack = incoming.attack if isinstance(incoming.attack, PointsAttack) else None
    split = _split(target, incoming)
    if saving := incoming.inputs.get("saving") or (attack and incoming.is_attack and attack.save):
        bonus = target.stats.save(str(saving))
        dc, success = (attack.dc, attack.success) if attack else (None, _success_so_far(incoming))
        blanks = (
            PromptField(("save", "dc"), "DC", start=dc, minimum=0, shared=True),
            PromptField(
                ("save", "success"),
                "If saved",
                "choice",
                success,
                choices={"Half": "half", "No damage": "none"},
                shared=True,
            ),
            PromptField(
                ("save", "total"),
                f"Total (d20{bonus:+})",
                roll=RollSpec(1, 20, bonus),
                rolled_by="target",
                pass_or_fail=True,
            ),
        )
        return Plan("damage", {"saving": str(saving)}, f"{saving} save", fields=(*blanks, *split), is_area=True)
    if incoming.is_attack:
        weapon = incoming.attack or incoming.weapon
        thrown = RollSpec(1, 20, weapon.to_hit if isinstance(weapon, PointsAttack) else 0)
        roll = PromptField(
            ("roll",), f"Attack total (d20{thrown.bonus:+})", roll=thrown, shared=True, pass_or_fail=True
        )
        return Plan("attack", question=f"roll against AC {target.effective('ac')}", fields=(roll, *split))
    skipped = f"no save, and no roll against AC {target.effective('ac')}" if incoming.from_combatant else ""
    if not split or split[0].idle:
        return Plan(skipped=skipped)
    damage = "the damage" if incoming.hit is None else to_share(target, incoming.hit)
    return Plan(question=f"how much of {damage} goes to AP?", fields=split, skipped=skipped)


def _success_so_far(incoming: IncomingHit) -> str:
    save = incoming.inputs.get("save")
    return str(save.get("success", "half")) if isinstance(save, dict) else "half"


def _split(target: PointsTarget, incoming: IncomingHit) -> tuple[PromptField, ...]:
    if not target.pools.ap:
        return ()
    hit = incoming.hit
    is_avoided = isinstance(roll := incoming.inputs.get("roll"), int) and roll < target.effective("ac")
    match incoming.inputs.get("save"):
        case {"total": int(rolled), "dc": int(dc), "success": success} if rolled >= dc:
            is_avoided, hit = success == "none", hit and halved(hit)
    no_choice = is_avoided or (hit is not None and not to_share(target, hit))
    return (PromptField(("to_ap",), "To AP", empty="all it can", minimum=0, is_theirs=True, idle=no_choice),)
