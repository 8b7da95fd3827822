"""Follows a fight entry by entry, and notes what one audience sees happen."""

from collections import defaultdict
from collections.abc import Sequence

from gritkeeper.domain.characters.rewards import SUMMARY_PREFIX
from gritkeeper.domain.damage.receipt import LogLine
from gritkeeper.domain.fight.state import Fight, Participant
from gritkeeper.domain.names import base_name
from gritkeeper.domain.recap.chronicle import CastMember, Chronicle, Event, EventKind, NotableHit
from gritkeeper.domain.recap.viewpoints import Viewpoint


class Recorder:
    def __init__(self, start: Viewpoint) -> None:
        """`start` is the audience's viewpoint before the first entry."""
        self._now, self._chronicle, self._is_watching = start, Chronicle(), False
        self._members: dict[int, CastMember] = {}  # by combatant, including those that are gone
        self._early_hits: list[LogLine] = []
        self.observe(start.fight, ())

    def observe(self, fight: Fight, lines: Sequence[LogLine]) -> None:
        """Take in the state after an entry, and that entry's lines."""
        chronicle, before = self._chronicle, self._now
        if not self._is_watching:
            self._wait_for_start(fight, lines)
            return
        if chronicle.has_ended:
            return
        chronicle.has_ended = fight.turn.ended
        changed = _changed(before.fight, fight)
        if fight.turn.ended:  # a hidden combatant may have opened a round, which the players then never saw
            self._now = before.at(fight, {who: name for who, name in before.names.items() if who in fight.profiles})
        elif _may_change_names(before.fight, fight, changed):
            self._now, chronicle.rounds = before.at(fight), fight.turn.round
            self._meet(before)
        else:
            self._now = before.at(fight, before.names)
        lines_about = defaultdict[int, list[LogLine]](list)
        for line in lines:
            if line.who is not None:
                lines_about[line.who].append(line)
            else:
                self._note_line_about_nobody(line)
        for who in sorted(changed | lines_about.keys()):
            if who in before.names and who in self._now.names:
                self._follow(who, before, lines_about[who])

    def _wait_for_start(self, fight: Fight, lines: Sequence[LogLine]) -> None:
        if self._now.knows_of_early_hits:
            self._early_hits += (line for line in lines if line.event == "hit")
        if self._now.can_see(fight):
            self._now, self._is_watching = self._now.at(fight), True
            self._chronicle.rounds, self._chronicle.has_ended = fight.turn.round, fight.turn.ended
            self._meet(None)
            for line in self._early_hits:
                if line.who is not None and line.who in self._members:
                    self._count_hits(line.who, self._now, [line])

    def resume(self) -> None:
        """Forget what has happened, and keep how things stand, so that only what follows is told."""
        old = self._chronicle
        self._chronicle = Chronicle(rounds=old.rounds, has_ended=old.has_ended, resumed_in=old.rounds, cast=old.cast)
        for member in old.cast:
            member.first_side, member.is_late, member.alias = member.side, False, ""
            member.was_out = member.fate != "standing"
        for who, member in self._members.items():
            if who in self._now.names and member.was_seen:
                member.alias = self._now.alias(who)

    def finish(self, is_paused: bool) -> Chronicle:
        now, self._chronicle.is_paused = self._now, is_paused
        party = (who for who in sorted(now.names) if self._is_watching and now.fight.profiles[who].side.is_party)
        self._chronicle.party = [now.party_state(who, self._members[who]) for who in party]
        return self._chronicle

    def _add_event(self, kind: EventKind, who: CastMember | None, by: CastMember | None = None, text: str = "") -> None:
        self._chronicle.events.append(Event(kind, self._chronicle.rounds, who, by, text))

    def _note_line_about_nobody(self, line: LogLine) -> None:
        if line.event == "clock" and line.offer and self._now.knows_of_clock(line):  # only a full one has an offer
            self._add_event("clock", None, text=line.offer.ability)
        elif line.event == "reward" and line.is_public:
            self._chronicle.rewards = line.summary.removeprefix(SUMMARY_PREFIX)

    def _meet(self, before: Viewpoint | None) -> None:
        """Bring the cast up to date with who is in sight, and with their names."""
        now, in_sight = self._now, before.names if before else {}
        for who in in_sight.keys() - now.names.keys():
            if self._members[who].fate == "standing":
                self._members[who].fate = "gone"
        for who, name in sorted(now.names.items()):
            member, side = self._members.get(who), now.fight.profiles[who].side
            is_renamed = member is not None and base_name(member.name) != base_name(name)
            # Nothing tells the audience that one who returns under another name has been here before.
            if member is None or (is_renamed and who not in in_sight):
                is_late = before is not None and self._chronicle.rounds > 1
                member = self._members[who] = CastMember(name, side, side, now.fate(who), is_late, was_seen=False)
                self._chronicle.cast.append(member)
            elif who not in in_sight:
                member.fate, member.side = now.fate(who), side
                member.was_out = member.was_out and member.fate != "standing"
            elif is_renamed and before and _has_dropped_alias(before.fight, now.fight, who):
                member.alias = base_name(member.name)
            member.name = name
            if now.fight.is_visible_to_players(who):
                member.was_seen, member.alias = True, now.alias(who) or member.alias

    def _follow(self, who: int, before: Viewpoint, lines: Sequence[LogLine]) -> None:
        now, member = self._now, self._members[who]
        hits = [line for line in lines if line.event == "hit"]
        by, fate = self._count_hits(who, before, hits), now.fate(who)
        for step in (step for line in hits for step in now.breaches(line) if fate == "standing"):
            self._add_event("breakthrough", member, by, step.layer or "")
        is_in_new_phase = now.fight.pools[who].phase > before.fight.pools[who].phase
        if fate == "standing" and is_in_new_phase and (now.phase(who) or any(each.event == "phase" for each in lines)):
            self._add_event("phase", member, text=now.phase(who))
        if (side := now.fight.profiles[who].side) != member.side:
            if side.opposes(member.side):
                self._add_event("side", member, text=side)
            member.side = side
        if fate != member.fate and fate != "gone":
            self._add_event(fate, member, by)
            member.fate, member.was_out = fate, False

    def _count_hits(self, who: int, before: Viewpoint, hits: Sequence[LogLine]) -> CastMember | None:
        """Return the attacker."""
        member = self._members[who]
        if by := self._attacker(member, hits):
            by.hit_count += 1
            member.hit_count += 1
            member.hits_taken += 1
        if hits:
            self._note_hit(who, before, hits, by)
        self._chronicle.breakthroughs += sum(step.is_breakthrough for line in hits for step in self._now.breaches(line))
        return by

    def _attacker(self, target: CastMember, hits: Sequence[LogLine]) -> CastMember | None:
        """A number that is dropped on a row is put down to whoever is acting, so a hit by a friend is nobody's."""
        attackers = (self._members[line.attacker or 0] for line in hits if line.attacker in self._now.names)
        return next((each for each in attackers if each.side.opposes(target.side) or each.side.is_hazard), None)

    def _note_hit(self, who: int, before: Viewpoint, hits: Sequence[LogLine], by: CastMember | None) -> None:
        chronicle, member = self._chronicle, self._members[who]
        taken = member.hits_taken if by else 0
        if (member.side.is_enemy or member.side.is_party) and (size := self._now.hit_size(before, who, hits, taken)):
            best = chronicle.hit_on_enemy if member.side.is_enemy else chronicle.hit_on_party
            if best and best.size.rank >= size.rank:
                return
            if member.side.is_enemy:
                chronicle.hit_on_enemy = NotableHit(size, member, by)
            else:
                chronicle.hit_on_party = NotableHit(size, member, by)


def _changed(old: Fight, new: Fight) -> set[int]:
    """Return the ids whose records differ. A record that an entry left alone is still the same object."""
    changed = set[int]()
    for attribute in ("profiles", "pools", "conditions", "participants"):
        was, now = getattr(old, attribute), getattr(new, attribute)
        if was != now:
            changed.update(was.keys() - now.keys(), (who for who, record in now.items() if was.get(who) is not record))
    return changed


def _naming(participant: Participant | None) -> dict[str, object]:
    return vars(participant) | {"last_round": 0, "last_weapon": ""} if participant else {}


def _may_change_names(old: Fight, new: Fight, changed: set[int]) -> bool:
    """Return whether the names must be worked out again, which takes as long as there are combatants."""
    return old.turn.round != new.turn.round or any(
        old.profiles.get(who) is not new.profiles.get(who)
        or old.origins.get(who) is not new.origins.get(who)
        or _naming(old.participants.get(who)) != _naming(new.participants.get(who))
        for who in changed
    )


def _has_dropped_alias(old: Fight, new: Fight, who: int) -> bool:
    return bool(old.participants[who].alias) and not new.participants[who].alias
