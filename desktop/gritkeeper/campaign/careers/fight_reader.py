"""Reads one fight's log, from its end back, and finds the part that each statblock had in it."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from gritkeeper.campaign.base_campaign import BaseCampaign
from gritkeeper.campaign.careers.causes import cause_in_fight
from gritkeeper.campaign.careers.figures import BiggestHit, Figures
from gritkeeper.campaign.careers.readings import TARGET_KINDS, Gauges, Reading, StoredFight
from gritkeeper.campaign.log.erosion import ErosionStep
from gritkeeper.domain.damage.receipt import LogLine
from gritkeeper.domain.views.summary import healing_of, hit_figures

_COLUMNS = ("label", "command", "rules_revision", "lines", "changes", "syncs", "write_backs")


@dataclass(slots=True)
class Part:
    """The part that one combatant had in a fight, or that all those of one statblock had."""

    figures: Figures = field(default_factory=Figures)
    count: int = 1  # of the creatures
    start: Gauges = field(default_factory=dict)  # as it came into the fight
    steps: list[ErosionStep] = field(default_factory=list)  # each change to those gauges
    is_over: bool = True  # the fight has ended, or it has left


class FightReader:
    def __init__(self, campaign: BaseCampaign, encounter: int) -> None:
        self._campaign, self._encounter, file = campaign, encounter, campaign.file
        self._done, self._value_of = file.encounter(encounter).done, file.long_values.value_of
        self._fight = StoredFight(file.records(encounter), self._value_of, campaign.rulesets)
        self._parts = defaultdict[int, Part](Part)  # by combatant. The steps are the latest first.
        self._keys = defaultdict[int, set[int]](set)  # of the statblocks that each combatant has been linked to
        self._members, self._took_part = set[int](), set[int]()
        self._starts: dict[int, Gauges] = {}  # of those whose coming into the fight has been read

    def read(self) -> Iterator[float]:
        """Yield the fraction that is done after each entry. Then call `parts_by_key`."""
        fight, has_ended = self._fight, self._fight.turn.ended
        for who in fight.combatants:
            self._note_origin(who, fight.record("origins", who))
            self._parts[who].is_over = has_ended
        self._took_part.update(filter(fight.takes_part, fight.combatants))
        places = range(self._done, 0, -1)
        for row in self._campaign.file.entries.in_log(
            self._encounter, self._done, _COLUMNS, places, keep_references=True
        ):
            fight.use(self._campaign.history.rulesets_at(row.rules_revision))
            self._read_entry(row)
            yield 1 - row.place / self._done
        for who in self._took_part.intersection(self._keys):
            self._parts[who].start = self._starts[who] if who in self._starts else fight.reading(who).gauges

    def _note_origin(self, who: int, origin: Any) -> None:
        if origin := self._value_of(origin):
            self._keys[who].add(origin["key"])
            if origin.get("in_party"):
                self._members.add(who)

    def _note_kept(self, write_backs: Sequence[Any]) -> None:
        """Link those whom End has saved as statblocks. No record of the fight says which those became."""
        fight = self._fight
        known = {*fight.record("heading").get("without", ()), *(key for keys in self._keys.values() for key in keys)}
        keys = {self._value_of(after)["name"]: key for key, _, after in write_backs if key not in known}
        for who in fight.combatants if keys else ():
            if key := keys.get(fight.record("profiles", who)["name"]):
                self._keys[who].add(key)

    def _read_entry(self, row: Any) -> None:
        fight = self._fight
        lines = {index: LogLine.model_validate(line) for index, line in enumerate(row.lines) if line.get("receipt")}
        lines_on = defaultdict[int | None, list[LogLine]](list)
        for index, line in reversed(lines.items()):
            lines_on[line.who].insert(0, line)
            self._count_line(line, row.place, index)
        if row.write_backs and fight.turn.ended:
            self._note_kept(row.write_backs)
        changed = {who for kind, who, _, _ in row.changes if kind in TARGET_KINDS}
        after = {who: fight.reading(who) for who in changed if fight.has(who)}
        attackers = {who: self._foe_who_hit(who, lines_on[who]) for who in after if after[who].is_down}
        fight.revert(row.changes)
        for kind, who, before, _ in row.changes:
            if kind == "origins":
                self._note_origin(who, before)
        self._took_part.update(who for who in changed - after.keys() if fight.has(who) and fight.takes_part(who))
        for who, reading in after.items():
            # A sync takes on what has happened to the statblock elsewhere, which is no part of this fight.
            is_start = bool(row.syncs) or not fight.has(who)
            before = reading.before(lines_on[who]) if is_start else fight.reading(who)
            if reading.is_down and not before.is_down:
                self._count_fall(who, attackers[who])
            if who in self._keys and who not in self._starts:
                self._add_steps(who, before, reading, lines_on[who], row)
            if is_start:
                self._starts.setdefault(who, before.gauges)

    def _count_fall(self, who: int, attacker: int | None) -> None:
        self._parts[who].figures.times_down += 1
        if attacker is not None:
            self._parts[attacker].figures.foes_down += 1

    def _count_line(self, line: LogLine, entry: int, index: int) -> None:
        if line.who is None:
            return
        damage, breakthroughs = hit_figures(line)
        target, healing = self._parts[line.who].figures, healing_of(line)
        target.taken += damage
        target.healed += healing
        if line.attacker is not None:
            attacker = self._parts[line.attacker].figures
            attacker.dealt += damage
            attacker.breakthroughs += breakthroughs
            attacker.healing_given += healing
            attacker.note_hit(BiggestHit(damage, line.name, line.summary, self._encounter, entry, index))
        if line.event == "hit":  # some GMs deal hits, and never begin the turns
            self._took_part.update(who for who in (line.who, line.attacker) if who is not None)

    def _foe_who_hit(self, who: int, lines: Sequence[LogLine]) -> int | None:
        fight = self._fight
        attacker = next((line.attacker for line in reversed(lines) if line.event == "hit"), None)
        is_foe = attacker and fight.has(attacker) and fight.profile(attacker).side.opposes(fight.profile(who).side)
        return attacker if is_foe else None

    def _add_steps(self, who: int, before: Reading, after: Reading, lines: Sequence[LogLine], row: Any) -> None:
        for id_, gauge in after.gauges.items():
            if (old := before.gauges.get(id_)) and old.value != gauge.value:
                causes = (line for line in lines if any(step.gauge_id == id_ for step in line.receipt))
                line = next(causes, lines[0] if lines else None)
                round_ = line.round if line else self._fight.turn.round
                cause = cause_in_fight(next(iter(self._value_of(row.command)), ""), row.label, line)
                self._parts[who].steps.append(ErosionStep(row.place, round_, cause, id_, old.value, gauge.value))

    def parts_by_key(self) -> dict[int, Part]:
        combatants = defaultdict[int, list[int]](list)
        for who in sorted(self._took_part):
            for key in self._keys.get(who, ()):
                combatants[key].append(who)
        return {key: self._joined(each) for key, each in combatants.items()}

    def _joined(self, combatants: Sequence[int]) -> Part:
        """Add the figures up. The gauges follow a member who left and came back, or else the hardest-hit creature."""
        parts, is_member = [self._parts[who] for who in combatants], combatants[0] in self._members
        followed = parts if is_member else [max(parts, key=lambda part: part.figures.taken)]
        steps = [step for part in followed for step in reversed(part.steps)]
        joined = Part(Figures(), 1 if is_member else len(parts), followed[0].start, steps, followed[-1].is_over)
        for part in reversed(parts):
            joined.figures.add(part.figures)
        return joined
