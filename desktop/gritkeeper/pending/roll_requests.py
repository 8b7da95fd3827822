"""Says what each player is asked to roll for a hit, in words that give away no enemy's defence."""

from collections.abc import Sequence

from gritkeeper.campaign.roll_request import RollRequest
from gritkeeper.campaign.scene import Scene
from gritkeeper.domain.damage.notation import without_types
from gritkeeper.pending.pending_action import PendingHit


def roll_requests(scene: Scene, pending: PendingHit, targets: Sequence[int]) -> list[RollRequest]:
    profiles, requests = scene.fight.profiles, []
    plans = {who: pending.plan_for(scene, who) for who in targets}
    for who, plan in plans.items():
        rolls = plan.answers or any(each.rolled_by == "target" and not each.chosen_by_target for each in plan.fields)
        if profiles[who].side.is_party and rolls and not plan.question.endswith("?"):  # that is a question for the GM
            requests.append(RollRequest(scene.id, who, plan.question))
    if pending.by and profiles[pending.by].player_rolls_dice:
        fields = (field for plan in plans.values() for field in plan.fields)
        if roll := next((field for field in fields if field.roll and field.rolled_by == "attacker"), None):
            is_to_hit = any(plan.action != "damage" for plan in plans.values())
            requests.append(RollRequest(scene.id, pending.by, "roll to hit" if is_to_hit else f"roll {roll.roll}"))
        elif pending.roll is None:
            requests.append(RollRequest(scene.id, pending.by, f"roll {without_types(pending.formula).lstrip('+')}"))
    return requests
