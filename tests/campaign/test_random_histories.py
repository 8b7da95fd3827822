"""Whatever is done, undone, redone, corrected and reopened, in two fights and in the campaign's own history:

- each fight is what its log plays out to;
- a party member's hurts are those left by the last step that set them and has not been taken back;
- no step is taken back from the party, or brought again, once the other fight has begun or ended;
- an End changes nobody who was written after the fight's last step, unless the GM is asked and chooses the fight's;
- the file, and a copy saved from the open campaign, hold the same.
"""

import sqlite3
from contextlib import closing, suppress
from dataclasses import dataclass, field, replace
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory
from types import SimpleNamespace
from typing import NamedTuple

from hypothesis import event, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule

from gritkeeper.campaign.corrections.replay import Correction, Replay
from gritkeeper.campaign.files.open import save_new_in, unsaved_campaign
from gritkeeper.campaign.log.erosion import wear_in
from gritkeeper.campaign.snapshot import Snapshot
from gritkeeper.campaign.write_back import carry_over
from gritkeeper.domain.commands.damage import DealDamage, FullRestore
from gritkeeper.domain.commands.encounter import ResolvePartyConflict
from gritkeeper.domain.commands.roster import AddCombatants, Newcomer, RemoveCombatants
from gritkeeper.domain.commands.turn_order import NextTurn, SetTurnOrder
from gritkeeper.domain.fight.transaction import FightTransaction, RecordedTurns
from gritkeeper.domain.statblock import Origin, Statblock
from gritkeeper.domain.values import Refusal, copy_with
from gritkeeper.rulesets import built_in_rulesets
from tests.strategies import draw_command, profiles, strikes
from tests.table import Table, faults_of


class Version(NamedTuple):
    fight: object
    entries: list


@dataclass(eq=False)
class Write:
    """One step's setting of one member's hurts."""

    key: int
    hurts: object
    made_on: "Write | None"
    when: int = 0


@dataclass
class Timeline:
    """The steps of one history. Each is the writes that it made, and for a fight, the version that it left."""

    start: object = None
    versions: list = field(default_factory=list)
    writes: list = field(default_factory=list)
    times: list = field(default_factory=list)
    at: int = 0
    began: int = 0

    @property
    def can_redo(self):
        return self.at < len(self.writes)


MEMBERS = {1: "Juno", 2: "Kit"}
members = st.sampled_from(list(MEMBERS))


def joining(party, first):
    return [
        AddCombatants(profile=member.profile, newcomers=(Newcomer(who=who),), origin=Origin.of(key, member))
        for who, (key, member) in enumerate(party.items(), first)
    ]


class AnyHistory(RuleBasedStateMachine):
    @initialize(data=st.data(), past=st.sampled_from(["paused", "levelled", "absent", "finished", "one fight"]))
    def begin(self, data, past):
        self.absent = 2 if past == "absent" else None  # from the start of the second fight
        rulesets = data.draw(st.lists(st.sampled_from(list(built_in_rulesets())), min_size=4, max_size=4))
        self.foes = [
            AddCombatants(profile=data.draw(profiles(id_)), newcomers=(Newcomer(who=who),))
            for who, id_ in enumerate(rulesets[2:], 1)
        ]
        party = {
            key: Statblock(copy_with(data.draw(profiles(id_)), name=name, side="party"))
            for (key, name), id_ in zip(MEMBERS.items(), rulesets, strict=False)
        }
        setup = [*self.foes, *joining(party, 3), SetTurnOrder(begin=True)]
        unsaved = unsaved_campaign("Any", setup=setup, statblocks=list(party.values()))
        self.folder = TemporaryDirectory()
        self.table = Table(save_new_in(Path(self.folder.name), unsaved, "Any"))
        self.fights, self.amendments, self.clock = {}, Timeline(), count(1)
        self.last_write = {key: Write(key, None, None) for key in MEMBERS}
        self.note_a_new_fight()
        # So that every run has a past, and one corrected hit, and most of them another fight behind the party.
        for _ in range(3):
            self.turn(data)
            self.command(data)
        if self.hits():
            self.correct_a_hit(data)
        if past in ("paused", "levelled"):
            self.come_back_after_the_other_fight(data, 1, levels_up=past == "levelled")
        elif past in ("absent", "finished"):
            self.hit_a_member(data, 1)
            self.end(takes_the_partys=False)
            self.go_to_the_other_fight()
            if past == "absent":
                self.end(takes_the_partys=True)
                self.look_back_at_the_other_fight(1)

    @property
    def timeline(self):
        return self.fights[self.table.encounter.id]

    @property
    def entries(self):
        return self.timeline.versions[self.timeline.at].entries

    @property
    def party(self):
        return self.table.campaign.statblocks.read(MEMBERS)

    def hurts(self):
        return {key: member.state for key, member in self.party.items()}

    def hits(self):
        return [each for each in self.entries if isinstance(each.command, DealDamage)]

    def note_a_new_fight(self):
        self.fights[self.table.encounter.id] = Timeline(
            self.table.fight, [self.version(self.table.encounter)], began=next(self.clock)
        )

    def version(self, encounter):
        return Version(encounter.fight, list(encounter.log.entries(1).values()))

    def wrote(self, timeline, hurts):
        now = next(self.clock)
        timeline.times[timeline.at :] = [now]
        writes = [Write(key, left, self.last_write[key], now) for key, left in hurts.items() if key in MEMBERS]
        self.last_write |= {write.key: write for write in writes}
        timeline.writes[timeline.at :] = [writes]
        timeline.at += 1

    def took_a_step(self, handed):
        self.wrote(self.timeline, {key: after.state for key, _, after in handed})
        self.timeline.versions[self.timeline.at :] = [self.version(self.table.encounter)]

    def played_a_step(self):
        self.took_a_step(self.table.encounter.log.entry(self.table.encounter.done).handed)

    def overtaken(self, timeline, back):
        """Return the members whom the other fight has read since the step that is about to be undone or redone.

        Its End must count, even for one who is absent, and so must its beginning. Only a later step of it may.
        """
        if timeline is self.amendments:
            return set()
        encounter, at = self.table.encounter, timeline.at - back
        file = encounter._file
        number = encounter.done if back else file.entries.undone(encounter.id, encounter.done).number
        changes = [each for each in file.statblock_changes.of_step(encounter.id, number) if each.key in MEMBERS]
        may, must = [0], {key: [0] for key in MEMBERS}
        for other in (each for each in self.fights.values() if each is not timeline):
            may += [other.began, *other.times[: other.at]]
            ended = [version.fight.turn.ended for version in other.versions[1 : other.at + 1]]
            for key in MEMBERS:
                must[key].append(other.times[ended.index(True)] if True in ended else 0)
            for origin in other.start.origins.values():
                must[origin.key].append(other.began)
        for change in changes:
            assert (
                (max(must[change.key]) > timeline.times[at]) <= change.is_overtaken <= (max(may) > timeline.times[at])
            )
        return {change.key for change in changes if change.is_overtaken}

    def wind(self, history, timeline, back):
        """A write is taken back only if it is the last, and made again only on the one that it was made on."""
        overtaken = self.overtaken(timeline, back)
        result = history.undo() if back else history.redo()
        timeline.at += -1 if back else 1
        staying = []
        for write in timeline.writes[timeline.at if back else timeline.at - 1]:
            expected, outcome = (write, write.made_on) if back else (write.made_on, write)
            if self.last_write[write.key] is expected and write.key not in overtaken:
                self.last_write[write.key] = outcome
            elif self.last_write[write.key] is outcome and back and timeline is not self.amendments:
                write.made_on = Write(write.key, outcome.hurts, None)  # so that no redo brings it
            elif self.last_write[write.key] is not outcome and write.hurts != write.made_on.hurts:
                staying.append(MEMBERS[write.key])
        self.the_party_is_as_the_last_write_left_it()
        for name in staying:
            event("an undo or a redo met a member who had changed since")
            assert name in result.note

    def played(self, steps, scripted=False):
        """With nothing but the domain. Each step is a command, the id of its rules, and perhaps how the turn passed."""
        fight, lines = self.timeline.start, []
        for at, (command, revision, handover) in enumerate(steps):
            later = {each[1:] for _, _, each in steps[at + 1 :] if each}
            tx = FightTransaction(
                fight,
                self.table.campaign.history.revision(revision)[1],
                RecordedTurns(handover, later) if scripted else None,
            )
            command.apply(tx)
            fight, lines = tx.fight, [*lines, *tx.lines]
        return fight, lines

    def do(self, command):
        with suppress(Refusal):
            self.table.do(command)
            self.played_a_step()

    @rule(data=st.data())
    def command(self, data):
        self.do(draw_command(data, self.table.campaign, list(built_in_rulesets())))

    @rule(data=st.data())
    def turn(self, data):
        if self.table.fight.profiles:
            self.do(self.a_hit(data, self.table.fight))
        self.do(NextTurn())

    def a_hit(self, data, fight):
        who = data.draw(st.sampled_from(fight.lineup))
        return data.draw(strikes(who, fight.profiles[who].ruleset, tuple(sorted(fight.profiles))))

    def in_the_fight(self, key):
        return [who for who, origin in self.table.fight.origins.items() if origin.key == key]

    @rule(data=st.data(), key=members)
    def hit_a_member(self, data, key):
        fight = self.table.fight
        for who in self.in_the_fight(key):
            self.do(data.draw(strikes(who, fight.profiles[who].ruleset, (who,))))

    @rule(key=members)
    def leave_or_join(self, key):
        if present := self.in_the_fight(key):
            self.do(RemoveCombatants(targets=tuple(present)))
        else:
            self.do(*joining({key: self.party[key]}, self.table.fight.order.last_id + 1))

    @precondition(lambda self: not self.table.fight.turn.ended)
    @rule(takes_the_partys=st.booleans())
    def end(self, takes_the_partys):
        encounter, today, timeline = self.table.encounter, self.party, self.timeline
        last_step = max([timeline.began, *timeline.times[: timeline.at]])
        moved_on = {key for key, write in self.last_write.items() if write.when > last_step}
        moved_on -= {write.key for writes in timeline.writes for write in writes if write is self.last_write[write.key]}
        if disputed := list(carry_over.disputed(encounter)):
            carry_over.settle(encounter, disputed if takes_the_partys else [])
            self.played_a_step()
        carry_over.end(encounter)
        self.played_a_step()
        for who, member in carry_over.members(encounter, encounter.fight.lineup).items():
            key = encounter.fight.origins[who].key
            if takes_the_partys if who in disputed else key in moved_on:
                event("an End met a member who had moved on")
                assert member == today[key]
            else:
                assert self.is_left_by_the_fight(who, member, today[key])

    def is_left_by_the_fight(self, who, member, before):
        ruleset, target = self.table.encounter.ruleset_of(who), self.table.fight.target(who)
        was_taken = any(isinstance(each.command, ResolvePartyConflict) for each in self.entries)
        return member == before.back_from(ruleset, target) or (was_taken and member == before)

    @precondition(lambda self: not self.table.fight.turn.ended)
    @rule(data=st.data(), key=members, levels_up=st.booleans())
    def come_back_after_the_other_fight(self, data, key, levels_up):
        """They are hurt here, and then fight elsewhere and rest, so that they may be just as they came in."""
        self.hit_a_member(data, key)
        for who in self.in_the_fight(key):
            with suppress(Refusal):
                self.table.afflict(self.table.fight.profiles[who].name, "Curse")
                self.played_a_step()
        self.go_to_the_other_fight()
        if not self.table.fight.turn.ended:
            self.hit_a_member(data, key)
            self.end(takes_the_partys=False)
        if levels_up:
            self.change_a_member_in_the_party(data, key, mends=False)
            self.level_up(data, key)
        self.change_a_member_in_the_party(data, key, mends=not levels_up)
        self.go_to_the_other_fight()
        self.end(takes_the_partys=True)

    @rule(data=st.data(), key=members)
    def level_up(self, data, key):
        """One who is hurt gets other stats, and is whole."""
        if (member := self.party[key]).state:
            stats = data.draw(profiles(member.profile.ruleset)).stats
            self.table.campaign.statblocks.write("level up", {key: Statblock(copy_with(member.profile, stats=stats))})
            self.wrote(self.amendments, {key: None})

    @rule()
    def go_to_the_other_fight(self):
        """The second begins, the first time, with the party as it then is."""
        encounter = self.table.encounter
        if len(self.fights) == 2:
            encounter.turn_to(next(id_ for id_ in self.fights if id_ != encounter.id))
        else:
            present = {key: member for key, member in self.party.items() if key != self.absent}
            setup = [*self.foes, *joining(present, 3), SetTurnOrder(begin=True)]
            encounter.turn_to(self.table.campaign.new_encounter("Second", setup))
            self.note_a_new_fight()

    @rule(data=st.data(), key=members, mends=st.booleans())
    def change_a_member_in_the_party(self, data, key, mends):
        before = self.hurts()
        hit = strikes(key, self.party[key].profile.ruleset, (key,))
        with suppress(Refusal):
            self.table.campaign.party.execute(FullRestore(targets=(key,)) if mends else data.draw(hit))
            self.wrote(self.amendments, {key: left for key, left in self.hurts().items() if left != before[key]})

    @rule(key=members)
    def edit_a_member(self, key):
        member = self.party[key]
        edited = replace(member, profile=copy_with(member.profile, notes=f"{member.profile.notes}!"))
        self.table.campaign.statblocks.write("edit", {key: edited})
        self.wrote(self.amendments, {})

    @rule(cap=st.sampled_from([0, 50, 75]), resistance=st.sampled_from(["damage", "hp"]))
    def change_the_rules(self, cap, resistance):
        for game, rules in (("typed-damage", {"cap": cap}), ("armor-thresholds", {"resistance": resistance})):
            before = self.table.campaign.rules
            self.table.house(game, **rules)
            if self.table.campaign.rules != before:
                self.wrote(self.amendments, {})

    @precondition(lambda self: self.timeline.at)
    @rule()
    def undo(self):
        self.wind(self.table.encounter, self.timeline, back=True)

    @precondition(lambda self: self.timeline.can_redo)
    @rule()
    def redo(self):
        self.wind(self.table.encounter, self.timeline, back=False)

    @precondition(lambda self: self.table.campaign.history.undo_label)
    @rule()
    def undo_in_the_campaign(self):
        self.wind(self.table.campaign.history, self.amendments, back=True)

    @precondition(lambda self: self.table.campaign.history.redo_label)
    @rule()
    def redo_in_the_campaign(self):
        self.wind(self.table.campaign.history, self.amendments, back=False)

    @precondition(lambda self: len(self.fights) == 2)
    @rule(steps=st.integers(1, 3))
    def look_back_at_the_other_fight(self, steps):
        """Undo some of it and redo as much, which must leave the party as it was."""
        today = self.party
        self.go_to_the_other_fight()
        steps = min(steps, self.timeline.at)
        for back in [True] * steps + [False] * steps:
            self.wind(self.table.encounter, self.timeline, back)
        self.go_to_the_other_fight()
        assert self.party == today

    @rule()
    def reopen(self):
        self.table.reopen()

    @precondition(lambda self: self.entries and not self.table.fight.turn.ended)
    @rule(data=st.data(), how=st.sampled_from(["same", "delete", "insert"]))
    def correct_anything(self, data, how):
        encounter, before = self.table.encounter, self.table.fight
        number, entry = data.draw(st.sampled_from(list(encounter.log.entries(1).items())))
        command = entry.command if how == "same" else None
        if how == "insert":
            command = draw_command(
                data, SimpleNamespace(encounter=Snapshot(encounter, number)), list(built_in_rulesets())
            )
        try:
            replay = Replay(encounter, Correction(number, command, how == "insert")).run()
        except Refusal:
            assert how == "insert"
            return
        encounter.correct(replay)
        self.took_a_step(replay.handed)
        if how == "same":
            assert (self.table.fight, replay.differences, replay.cautions) == (before, [], [])

    @precondition(lambda self: self.hits() and not self.table.fight.turn.ended)
    @rule(data=st.data())
    def correct_a_hit(self, data):
        encounter = self.table.encounter
        entries = encounter.log.entries(1)
        number = data.draw(
            st.sampled_from([at for at, each in entries.items() if isinstance(each.command, DealDamage)])
        )
        right, was_natural = self.a_hit(data, Snapshot(encounter, number).fight), self.is_natural(entries)
        try:
            encounter.correct(replay := Replay(encounter, Correction(number, right)).run())
        except Refusal:
            return
        self.took_a_step(replay.handed)
        if was_natural and not replay.cautions:
            event("compared with the fight in which the hit was right")
            steps = [
                (right if at == number else each.command, each.rules_revision, None) for at, each in entries.items()
            ]
            with suppress(Refusal):  # a delay that would not have been allowed
                assert self.table.fight == self.played(steps)[0]

    def is_natural(self, entries):
        """No earlier correction has left it with turns that went otherwise than the rules would have them."""
        with suppress(Refusal):
            fight, lines = self.played([(each.command, each.rules_revision, None) for each in entries.values()])
            return (fight, lines) == (
                self.table.fight,
                [copy_with(line, corrected=False) for line in self.table.encounter.log.lines()],
            )
        return False

    @invariant()
    def each_history_is_as_it_was_at_its_step(self):
        campaign = self.table.campaign
        histories = [(campaign.history, self.amendments)]
        for id_, timeline in self.fights.items():
            histories.append((encounter := campaign.look_at(id_), timeline))
            assert self.version(encounter) == timeline.versions[timeline.at]
        for history, timeline in histories:
            assert (bool(history.undo_label), bool(history.redo_label)) == (timeline.at > 0, timeline.can_redo)

    @invariant()
    def the_party_is_as_the_last_write_left_it(self):
        assert self.hurts() == {key: write.hurts for key, write in self.last_write.items()}

    @invariant()
    def agrees_with_a_fresh_replay(self):
        entries = self.table.encounter.log.entries(1)
        fight, lines = self.played(
            [(each.command, each.rules_revision, each.handover) for each in entries.values()], scripted=True
        )
        assert fight == self.table.fight
        assert lines == [copy_with(line, corrected=False) for line in self.table.encounter.log.lines()]
        worn = [pair for number, each in entries.items() for pair in wear_in(number, each.lines)]
        for who in fight.profiles:
            assert self.table.encounter.wear.of(who) == tuple(wear for bearer, wear in worn if bearer == who)

    def teardown(self):
        if hasattr(self, "table"):
            self.table.campaign.save_copy(copy := Path(self.folder.name) / "copy")
            self.table.campaign.close()
            with closing(sqlite3.connect(copy)) as ours, closing(sqlite3.connect(self.table.campaign.path)) as file:
                assert list(ours.iterdump()) == list(file.iterdump())
            assert faults_of(self.table.campaign.path) == []
            self.folder.cleanup()


TestAnyHistory = AnyHistory.TestCase
TestAnyHistory.settings = settings(max_examples=30, stateful_step_count=30)
