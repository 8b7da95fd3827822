"""Works out whether a hit's damage type matters to its targets, so that the GM is asked for it only if it does."""

from collections.abc import Sequence
from dataclasses import replace

from gritkeeper.campaign.scene import Scene
from gritkeeper.domain.commands.damage import DamageTarget, DealDamage
from gritkeeper.domain.fight.weapons import damage_type_of, likely_weapons
from gritkeeper.domain.ruleset.prompts import Answer
from gritkeeper.domain.values import copy_with
from gritkeeper.pending.pending_action import PendingHit

TYPE_QUESTION = "which damage type?"


def with_type_settled(scene: Scene, pending: PendingHit, targets: Sequence[int]) -> PendingHit:
    """Return the hit with no `possible_types` left, unless the choice among them changes what a target takes.

    If all the types give the same result, the hit is left untyped, or gets the first type if untyped would differ.
    """
    if not pending.possible_types:
        return pending
    first, *others = (pending.with_type(type_) for type_ in pending.possible_types)
    results = [_result_key(scene, first, who) for who in targets]

    def has_same_results(other: PendingHit) -> bool:
        return all(_result_key(scene, other, who) == result for who, result in zip(targets, results, strict=True))

    if not all(map(has_same_results, others)):
        return pending
    untyped = pending.with_type(None)
    return untyped if has_same_results(untyped) else first


def type_answers(scene: Scene, pending: PendingHit) -> dict[str, tuple[Answer, PendingHit]]:
    """Return, by label, each type's answer and the hit that it gives. The note names the weapons of that type."""
    weapons = likely_weapons(scene.rulesets, scene.fight, pending.by)
    answers = {}
    for type_ in pending.possible_types:
        note = ", ".join(weapon.name for weapon in weapons if damage_type_of(weapon) == type_)
        answers[type_ or "untyped"] = Answer({}, note), pending.with_type(type_)
    return answers


def tags_that_would_count(scene: Scene, pending: PendingHit, targets: Sequence[int]) -> list[str]:
    """Return the tags that would change what a target takes if they were written first, as the type."""
    if pending.roll is None:
        return []
    hit, known, found = pending.roll.hit, scene.damage_types(), []
    for index, part in enumerate(hit):
        for tag in (tag for tag in part.tags if tag in known):
            retyped = copy_with(part, type=tag, tags=tuple(word for word in part.type_and_tags if word != tag))
            other = replace(pending, roll=replace(pending.roll, hit=(*hit[:index], retyped, *hit[index + 1 :])))
            if any(_points_by_rule(scene, other, who) != _points_by_rule(scene, pending, who) for who in targets):
                found.append(tag)
    return found


def _result_key(scene: Scene, pending: PendingHit, who: int) -> object:
    """Return a value that is equal for two hits if they ask the same of this target and leave it in the same state."""
    plan = pending.plan_for(scene, who)
    if plan.answers:
        allowed = (answer for answer in plan.answers.values() if answer.allowed)
        return plan.question, [_result_key(scene, pending.with_answer(who, answer.inputs), who) for answer in allowed]
    if plan.is_ready:
        after = scene.preview(pending.to_command(scene, [who])).fight
        return after.pools[who], after.conditions[who]
    return plan.question, plan.note, plan.fields, _points_by_rule(scene, pending, who)


def _points_by_rule(scene: Scene, pending: PendingHit, who: int) -> list[tuple[str, int]]:
    """Return the points that each rule would take if the hit landed as it is, with no roll to hit or to defend."""
    assert pending.roll is not None
    line = scene.preview(DealDamage(targets=(DamageTarget(who=who),), hit=pending.roll.hit)).lines[0]
    return [(step.rule, step.points) for step in line.receipt if step.points]
