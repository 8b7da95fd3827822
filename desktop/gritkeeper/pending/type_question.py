"""Whether a hit's damage type matters to its targets, so that the GM has to be asked or told. No widgets."""

from collections.abc import Sequence
from dataclasses import replace

from gritkeeper.campaign.scene import Scene
from gritkeeper.domain.commands.damage import DamageTarget, DealDamage
from gritkeeper.domain.fight.weapons import likely_weapons, type_of
from gritkeeper.domain.ruleset.prompts import Answer
from gritkeeper.domain.values import copy_with
from gritkeeper.pending.pending_action import PendingHit

QUESTION = "which damage type?"


def with_type_settled(scene: Scene, blow: PendingHit, targets: Sequence[int]) -> PendingHit:
    """Return the blow with no `possible_types` left, unless the choice among them changes what a target takes.

    Where every weapon gives the same result the number stays untyped, provided that this gives that result too.
    """
    if not blow.possible_types:
        return blow
    first, *others = (blow.of_type(type_) for type_ in blow.possible_types)
    results = [_result(scene, first, who) for who in targets]

    def is_alike(other: PendingHit) -> bool:
        return all(_result(scene, other, who) == result for who, result in zip(targets, results, strict=True))

    if not all(map(is_alike, others)):
        return blow
    return untyped if is_alike(untyped := blow.of_type(None)) else first


def type_answers(scene: Scene, blow: PendingHit) -> dict[str, tuple[Answer, PendingHit]]:
    """Return each possible type by its label. The answer's note names the weapons that deal it."""
    weapons = likely_weapons(scene.rulesets, scene.fight, blow.by)
    return {
        type_ or "untyped": (
            Answer({}, ", ".join(weapon.name for weapon in weapons if type_of(weapon) == type_)),
            blow.of_type(type_),
        )
        for type_ in blow.possible_types
    }


def tags_that_would_count(scene: Scene, blow: PendingHit, targets: Sequence[int]) -> list[str]:
    """Return the tags that would change what a target takes if they were written first, as the type."""
    if blow.roll is None:
        return []
    hit, known, found = blow.roll.hit, scene.known_types(), []
    for at, part in enumerate(hit):
        for tag in (tag for tag in part.tags if tag in known):
            retyped = copy_with(part, type=tag, tags=tuple(word for word in part.words if word != tag))
            other = replace(blow, roll=replace(blow.roll, hit=(*hit[:at], retyped, *hit[at + 1 :])))
            if any(_through_armor(scene, other, who) != _through_armor(scene, blow, who) for who in targets):
                found.append(tag)
    return found


def _result(scene: Scene, blow: PendingHit, who: int) -> object:
    """Return a value that is equal for two blows if they ask the same of this target and leave it in the same state."""
    plan = blow.plan(scene, who)
    if plan.answers:
        allowed = (answer for answer in plan.answers.values() if answer.allowed)
        return plan.question, [_result(scene, blow.answered(who, answer.inputs), who) for answer in allowed]
    if plan.needs_nothing:
        after = scene.preview(blow.command(scene, [who])).fight
        return after.pools[who], after.conditions[who]
    return plan.question, plan.note, plan.fields, _through_armor(scene, blow, who)


def _through_armor(scene: Scene, blow: PendingHit, who: int) -> list[tuple[str, int]]:
    """Return how the amount would be shared out if it landed as it is, with no roll to hit or to defend."""
    assert blow.roll is not None
    line = scene.preview(DealDamage(targets=(DamageTarget(who=who),), hit=blow.roll.hit)).lines[0]
    return [(step.rule, step.points) for step in line.receipt if step.points]
