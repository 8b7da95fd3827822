"""Describes how two versions of one fight differ. The preview of a correction shows this."""

from collections import Counter
from collections.abc import Iterator

from gritkeeper.domain.fight.initiative import initiatives_of
from gritkeeper.domain.fight.state import Fight
from gritkeeper.domain.fight.turn_order import waiting_combatants
from gritkeeper.domain.names import join_nonempty, pluralize
from gritkeeper.domain.ruleset.base import AnyRuleset
from gritkeeper.domain.ruleset.conditions import Condition
from gritkeeper.domain.ruleset.defences import TEMP
from gritkeeper.domain.ruleset.gauges import EditableValue
from gritkeeper.domain.ruleset.phases import reached_phases
from gritkeeper.domain.ruleset.registry import RulesetRegistry
from gritkeeper.domain.ruleset.shared_values import PHASES_REACHED
from gritkeeper.domain.ruleset.stats import Phase
from gritkeeper.domain.values import copy_with


def describe_differences(old: Fight, new: Fight, rulesets: RulesetRegistry) -> list[str]:
    lines = [f"{old.profiles[who].name} is not in the fight" for who in old.lineup if who not in new.profiles]
    for who in new.lineup:
        name, ruleset = new.profiles[who].name, rulesets[new.profiles[who].ruleset]
        if who not in old.profiles:
            lines.append(f"{name} is back in the fight")
            continue
        texts = [*_diff_stats(old, new, who, ruleset), *_diff_shared_pools(old, new, who, ruleset)]
        texts += _diff_conditions(old, new, who)
        texts += _diff_participant(old, new, who)
        if texts:
            lines.append(f"{name}: {', '.join(texts)}")
        is_down = ruleset.is_down(new.target(who))
        if is_down != ruleset.is_down(old.target(who)):
            lines.append(f"{name} is {'now' if is_down else 'no longer'} {ruleset.display.down_label.lower()}")
    if old.info.name != new.info.name:
        lines.append(f"The encounter is called {new.info.name}")
    if old.info.notes != new.info.notes:
        lines.append("The encounter's notes differ")
    return [*lines, *_diff_clocks(old, new), *_diff_turns(old, new)]


def _describe_change(old: EditableValue, new: EditableValue) -> str:
    if new.is_checkbox:
        return f"{'now' if new.value else 'no longer'} {new.label}"
    return f"{new.label} {old.shown(old.value)} → {new.shown(new.value)}"


def _diff_stats(old: Fight, new: Fight, who: int, ruleset: AnyRuleset) -> Iterator[str]:
    display, before, after = ruleset.display, old.target(who), new.target(who)
    if old.profiles[who].name != new.profiles[who].name:
        yield f"was called {old.profiles[who].name}"
    if old.profiles[who].with_name(new.profiles[who].name) != new.profiles[who]:
        yield "its statblock differs"
    if (before.stats, before.pools) != (after.stats, after.pools):
        old_values = {value.id: value for value in reversed(ruleset.editable_values(before))}
        pairs = ((old_values.get(value.id, value), value) for value in ruleset.editable_values(after))
        if changed := [(was, now) for was, now in pairs if was.value != now.value]:
            yield from (_describe_change(was, now) for was, now in changed if now.id not in (TEMP, PHASES_REACHED))
        elif before.pools.temp == after.pools.temp:  # not every gauge has an editable value
            yield from (f"now {gauge}" for gauge in display.gauges(after) if gauge not in display.gauges(before))
        old_actions, new_actions = (set(map(repr, display.turn_actions(target))) for target in (before, after))
        if old_actions != new_actions and new.is_acting(who):
            yield "what it has left to spend differs"


def _diff_shared_pools(old: Fight, new: Fight, who: int, ruleset: AnyRuleset) -> Iterator[str]:
    before, after = old.target(who), new.target(who)
    if before.pools.temp != after.pools.temp:
        yield f"temporary health {before.pools.temp} → {after.pools.temp}"
    was, now = reached_phases(before), reached_phases(after)
    yield from (f"now in {_phase_name(phase)}" for phase in now[len(was) :])
    yield from (f"no longer in {_phase_name(phase)}" for phase in was[len(now) :])
    for key, name in ruleset.item_names(after).items():
        if (key in before.pools.set_aside) != (key in after.pools.set_aside):
            yield f"{name} is {'unequipped' if key in after.pools.set_aside else 'equipped'}"


def _phase_name(phase: Phase) -> str:
    return phase.name or f"the phase below {phase.below_percent}%"


def _condition_texts(fight: Fight, who: int) -> Counter[str]:
    def describe(condition: Condition) -> str:
        chip, effect = condition.chip_text(fight.turn.round), copy_with(condition.effect, damage=None).describe(labels)
        return f"{chip} ({effect})" if effect else chip

    labels = fight.profiles[who].stats.modifier_labels()
    return Counter(map(describe, fight.conditions[who].conditions))


def _diff_conditions(old: Fight, new: Fight, who: int) -> Iterator[str]:
    was, now = _condition_texts(old, who), _condition_texts(new, who)
    yield from (f"no longer {chip}" for chip in was - now)
    yield from (f"now {chip}" for chip in now - was)


def _diff_participant(old: Fight, new: Fight, who: int) -> Iterator[str]:
    was, now = old.participants[who], new.participants[who]
    old_turns, turns = initiatives_of(old, who), initiatives_of(new, who)
    initiatives = " and ".join(str(each) for each in turns if each is not None)
    leader = new.profiles.get(now.leader or 0)
    readied = "no readied action" if now.readied is None else join_nonempty(": ", "has readied an action", now.readied)
    texts = (
        (len(old_turns) != len(turns), f"{pluralize(len(turns), 'turn')} a round"),
        (set(old_turns) - {None} != set(turns) - {None}, f"initiative {initiatives or 'none'}"),
        (was.withdrawn != now.withdrawn, f"has {now.withdrawn}" if now.withdrawn else "still in the fight"),
        (was.readied != now.readied, readied),
        (was.leader != now.leader, f"companion of {leader.name}" if leader else "no longer a companion"),
        (was.hidden != now.hidden, "hidden" if now.hidden else "in plain sight"),
        (was.alias != now.alias, f"known as {now.alias}" if now.alias else "no alias"),
        (was.arrives != now.arrives, f"arrives in round {max(1, now.arrives)}"),
        ((was.group is None) != (now.group is None), "in a group" if now.group else "out of the group"),
    )
    return (text for differs, text in texts if differs)


def _diff_clocks(old: Fight, new: Fight) -> Iterator[str]:
    was, now = ({clock.id: clock for clock in each.clocks.clocks if not clock.is_removed} for each in (old, new))
    for clock in (clock for id_, clock in was.items() if id_ not in now):
        yield f"The clock {clock.name} is {'not changed in this fight' if clock.of_campaign else 'gone'}"
    for id_, clock in now.items():
        before = was.get(id_)
        if before is None or copy_with(before, filled=clock.filled, version=clock.version) != clock:
            notes = ["each round" if clock.each_round else "", "secret" if clock.secret else ""]
            yield join_nonempty(", ", f"The clock {clock.name} is at {clock.filled} of {clock.size}", *notes)
        elif before.filled != clock.filled:
            yield f"The clock {clock.name}: {before.filled} → {clock.filled} of {clock.size}"


def _diff_turns(old: Fight, new: Fight) -> Iterator[str]:
    def names(ids: list[int]) -> list[str]:
        return [new.profiles[who].name for who in ids if who in old.profiles and who in new.profiles]

    def shared_slots(fight: Fight) -> list[int]:
        slot_ids = (id_ for id_ in fight.order.slot_ids if id_ in old.participants and id_ in new.participants)
        return [id_ for id_ in slot_ids if old.owner_of(id_) and new.owner_of(id_)]

    if shared_slots(old) != shared_slots(new):
        yield "The turn order differs"
    if (old.turn.round, old.active) != (new.turn.round, new.active):
        name = new.profiles[new.active].name if new.active else None
        turn = f"{name} is interrupting" if new.turn.interrupting else f"It is the turn of {name}"
        yield f"{turn}, in round {new.turn.round}" if name else "It is nobody's turn"
    elif names(waiting_combatants(old)) != names(waiting_combatants(new)):
        yield f"Still to act in this round: {', '.join(names(waiting_combatants(new))) or 'nobody'}"
