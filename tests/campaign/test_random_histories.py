"""Plays, undoes, redoes, corrects and reopens two fights and the campaign's own history at random. Throughout:

- each fight is what its log plays out to;
- a party member's state is that of the last step that wrote it and is not undone;
- no write-back is undone or redone once the other fight has begun or ended;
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

from gritkeeper.campaign.corrections.played_turns import PlayedTurns
from gritkeeper.campaign.corrections.replay import Correction, Replay
from gritkeeper.campaign.files.open import save_new_in, unsaved_campaign
from gritkeeper.campaign.log.erosion import erosion_steps
from gritkeeper.campaign.snapshot import Snapshot
from gritkeeper.campaign.write_back import carry_over
from gritkeeper.domain.commands.damage import DealDamage, FullRestore
from gritkeeper.domain.commands.encounter import ResolvePartyConflict
from gritkeeper.domain.commands.roster import AddCombatants, Newcomer, RemoveCombatants
from gritkeeper.domain.commands.turn_order import NextTurn, SetTurnOrder
from gritkeeper.domain.fight.transaction import FightTransaction
from gritkeeper.domain.profile import Side
from gritkeeper.domain.statblock import Origin, Statblock
from gritkeeper.domain.values import Refusal, copy_with
from gritkeeper.rulesets import built_in_rulesets
from tests.strategies import any_profiles, damage_commands, draw_command, profiles
from tests.table import Table, integrity_faults_of

MEMBERS = {1: "Juno", 2: "Kit"}  # by key
member_keys = st.sampled_from(list(MEMBERS))


class Version(NamedTuple):
    fight: object
    entries: list


@dataclass(eq=False)
class Write:
    """Models one step's writing of one member's state."""

    key: int
    state: object
    parent: "Write | None"  # the write that it replaced
    time: int = 0


@dataclass
class Timeline:
    """Models one undo history. It has each step's writes and time, and for a fight, the version that it left."""

    first_fight: object = None
    versions: list = field(default_factory=list)  # the first is from before any step
    writes: list = field(default_factory=list)
    times: list = field(default_factory=list)
    done: int = 0
    start_time: int = 0

    @property
    def can_redo(self):
        return self.done < len(self.writes)

    @property
    def version(self):
        return self.versions[self.done]


def add_members(party, first_id):
    return [
        AddCombatants(profile=member.profile, newcomers=(Newcomer(who=who),), origin=Origin.of(key, member))
        for who, (key, member) in enumerate(party.items(), first_id)
    ]


def version_of(encounter):
    return Version(encounter.fight, list(encounter.log.entries(1).values()))


def draw_hit(data, fight):
    who = data.draw(st.sampled_from(fight.lineup))
    return data.draw(damage_commands(who, fight.profiles[who].ruleset, tuple(sorted(fight.profiles))))


class RandomHistories(RuleBasedStateMachine):
    @initialize(data=st.data(), past=st.sampled_from(["paused", "levelled", "absent", "finished", "one fight"]))
    def begin(self, data, past):
        self.absent_key = 2 if past == "absent" else None  # from the start of the second fight
        rulesets = data.draw(st.lists(st.sampled_from(list(built_in_rulesets())), min_size=4, max_size=4))
        self.add_enemies = [
            AddCombatants(profile=data.draw(any_profiles(id_)), newcomers=(Newcomer(who=who),))
            for who, id_ in enumerate(rulesets[2:], 1)
        ]
        party = {
            key: Statblock(copy_with(data.draw(any_profiles(id_)), name=name, side=Side.PARTY))
            for (key, name), id_ in zip(MEMBERS.items(), rulesets, strict=False)
        }
        setup = [*self.add_enemies, *add_members(party, 3), SetTurnOrder(begin=True)]
        unsaved = unsaved_campaign("Any", setup=setup, statblocks=list(party.values()))
        self.folder = TemporaryDirectory()
        self.table = Table(save_new_in(Path(self.folder.name), unsaved, "Any"))
        self.fight_timelines, self.campaign_timeline, self.clock = {}, Timeline(), count(1)
        self.last_write = {key: Write(key, None, None) for key in MEMBERS}
        self.record_new_fight()
        # So that every run has a past, and one corrected hit, and most of them another fight behind the party.
        for _ in range(3):
            self.hit_and_pass_the_turn(data)
            self.any_command(data)
        if self.has_hit():
            self.correct_a_hit(data)
        if past in ("paused", "levelled"):
            self.come_back_after_the_other_fight(data, 1, levels_up=past == "levelled")
        elif past in ("absent", "finished"):
            self.hit_a_member(data, 1)
            self.end(choose_party_version=False)
            self.go_to_the_other_fight()
            if past == "absent":
                self.end(choose_party_version=True)
                self.undo_and_redo_in_the_other_fight(1)

    @property
    def timeline(self):
        return self.fight_timelines[self.table.encounter.id]

    @property
    def entries(self):
        return self.timeline.version.entries

    @property
    def party(self):
        return self.table.campaign.statblocks.read(MEMBERS)

    def party_states(self):
        return {key: member.state for key, member in self.party.items()}

    def has_hit(self):
        return any(isinstance(entry.command, DealDamage) for entry in self.entries)

    def combatants_of(self, key):
        return [who for who, origin in self.table.fight.origins.items() if origin.key == key]

    def record_new_fight(self):
        timeline = Timeline(self.table.fight, [version_of(self.table.encounter)], start_time=next(self.clock))
        self.fight_timelines[self.table.encounter.id] = timeline

    def record_step(self, timeline, states):
        now = next(self.clock)
        timeline.times[timeline.done :] = [now]
        writes = [Write(key, state, self.last_write[key], now) for key, state in states.items() if key in MEMBERS]
        self.last_write |= {write.key: write for write in writes}
        timeline.writes[timeline.done :] = [writes]
        timeline.done += 1

    def record_fight_step(self, write_backs):
        self.record_step(self.timeline, {key: after.state for key, _, after in write_backs})
        self.timeline.versions[self.timeline.done :] = [version_of(self.table.encounter)]

    def record_last_entry(self):
        self.record_fight_step(self.table.encounter.log.entry(self.table.encounter.done).write_backs)

    def execute(self, command):
        with suppress(Refusal):
            self.table.do(command)
            self.record_last_entry()

    def read_by_the_other_fight(self, timeline, is_undo):
        """Return the members whom the other fight has read since the step that is about to be undone or redone.

        Its End must count, even for one who is absent, and so must its beginning. Only a later step of it may.
        """
        if timeline is self.campaign_timeline:
            return set()
        encounter, file = self.table.encounter, self.table.campaign.file
        step_time = timeline.times[timeline.done - 1 if is_undo else timeline.done]
        number = encounter.done if is_undo else file.entries.next_to_redo(encounter.id, encounter.done).number
        changes = [change for change in file.statblock_changes.of_step(encounter.id, number) if change.key in MEMBERS]
        may_read_times, must_read_times = [0], {key: [0] for key in MEMBERS}
        for other in self.fight_timelines.values():
            if other is timeline:
                continue
            may_read_times += [other.start_time, *other.times[: other.done]]
            ended = [version.fight.turn.ended for version in other.versions[1 : other.done + 1]]
            for key in MEMBERS:
                must_read_times[key].append(other.times[ended.index(True)] if True in ended else 0)
            for origin in other.first_fight.origins.values():
                must_read_times[origin.key].append(other.start_time)
        for change in changes:
            if change.has_later_fight:
                assert max(may_read_times) > step_time
            else:
                assert max(must_read_times[change.key]) <= step_time
        return {change.key for change in changes if change.has_later_fight}

    def undo_or_redo(self, history, timeline, is_undo):
        """Check that a write is undone only if it is the last, and redone only on top of its parent."""
        blocked = self.read_by_the_other_fight(timeline, is_undo)
        result = history.undo() if is_undo else history.redo()
        timeline.done += -1 if is_undo else 1
        left_alone = []
        for write in timeline.writes[timeline.done if is_undo else timeline.done - 1]:
            expected, outcome = (write, write.parent) if is_undo else (write.parent, write)
            if self.last_write[write.key] is expected and write.key not in blocked:
                self.last_write[write.key] = outcome
            elif self.last_write[write.key] is outcome and is_undo and timeline is not self.campaign_timeline:
                write.parent = Write(write.key, outcome.state, None)  # so that no redo brings it
            elif self.last_write[write.key] is not outcome and write.state != write.parent.state:
                left_alone.append(MEMBERS[write.key])
        self.the_party_is_as_the_last_write_left_it()
        for name in left_alone:
            event("an undo or a redo met a member who had changed since")
            assert name in result.note

    def play_from_scratch(self, entries, keep_turns):
        """Return the fight and the lines that the entries give with nothing but the domain."""
        fight, lines = self.timeline.first_fight, []
        turns = PlayedTurns()
        for index, entry in enumerate(entries):
            if entry.turn_change:
                turns.add_turn(index, entry.turn_change)
            turns.add_rounds(index, entry)
        for index, entry in enumerate(entries):
            turns.move_to(index)
            rulesets = self.table.campaign.history.rulesets_at(entry.rules_revision)
            tx = FightTransaction(fight, rulesets, turns.recorded if keep_turns else None)
            entry.command.apply(tx)
            turns.follow(entry)
            fight = tx.fight
            lines += tx.lines
        return fight, lines

    def unmarked_log_lines(self):
        return [copy_with(line, corrected=False) for line in self.table.encounter.log.lines()]

    @rule(data=st.data())
    def any_command(self, data):
        self.execute(draw_command(data, self.table.campaign, list(built_in_rulesets())))

    @rule(data=st.data())
    def hit_and_pass_the_turn(self, data):
        if self.table.fight.profiles:
            self.execute(draw_hit(data, self.table.fight))
        self.execute(NextTurn())

    @rule(data=st.data(), key=member_keys)
    def hit_a_member(self, data, key):
        fight = self.table.fight
        for who in self.combatants_of(key):
            self.execute(data.draw(damage_commands(who, fight.profiles[who].ruleset, (who,))))

    @rule(key=member_keys)
    def leave_or_join(self, key):
        if present := self.combatants_of(key):
            self.execute(RemoveCombatants(targets=tuple(present)))
        else:
            self.execute(*add_members({key: self.party[key]}, self.table.fight.order.last_id + 1))

    @precondition(lambda self: not self.table.fight.turn.ended)
    @rule(choose_party_version=st.booleans())
    def end(self, choose_party_version):
        encounter, before, timeline = self.table.encounter, self.party, self.timeline
        last_step_time = max([timeline.start_time, *timeline.times[: timeline.done]])
        own_writes = [write for writes in timeline.writes for write in writes]
        written_since = {
            key for key, write in self.last_write.items() if write.time > last_step_time and write not in own_writes
        }
        if conflicts := list(carry_over.find_conflicts(encounter)):
            carry_over.resolve_conflicts(encounter, conflicts if choose_party_version else [])
            self.record_last_entry()
        carry_over.end_fight(encounter)
        self.record_last_entry()
        for who, member in carry_over.party_members(encounter, encounter.fight.lineup).items():
            key = encounter.fight.origins[who].key
            must_be_unchanged = choose_party_version if who in conflicts else key in written_since
            if must_be_unchanged:
                event("an End met a member who had changed since")
                assert member == before[key]
            else:
                assert self.is_as_the_fight_left_it(who, member, before[key])

    def is_as_the_fight_left_it(self, who, member, before):
        ruleset, target = self.table.encounter.ruleset_of(who), self.table.fight.target(who)
        had_conflict = any(isinstance(entry.command, ResolvePartyConflict) for entry in self.entries)
        return member == before.after_fight(ruleset, target) or (had_conflict and member == before)

    @precondition(lambda self: not self.table.fight.turn.ended)
    @rule(data=st.data(), key=member_keys, levels_up=st.booleans())
    def come_back_after_the_other_fight(self, data, key, levels_up):
        """Hurt a member here, then let them fight elsewhere and rest, so that they may be just as they came in."""
        self.hit_a_member(data, key)
        for who in self.combatants_of(key):
            with suppress(Refusal):
                self.table.apply_condition(self.table.fight.profiles[who].name, "Curse")
                self.record_last_entry()
        self.go_to_the_other_fight()
        if not self.table.fight.turn.ended:
            self.hit_a_member(data, key)
            self.end(choose_party_version=False)
        if levels_up:
            self.change_a_member_in_the_party(data, key, heals=False)
            self.level_up(data, key)
        self.change_a_member_in_the_party(data, key, heals=not levels_up)
        self.go_to_the_other_fight()
        self.end(choose_party_version=True)

    @rule(data=st.data(), key=member_keys)
    def level_up(self, data, key):
        """Give a hurt member other stats, and heal them."""
        member = self.party[key]
        if member.state:
            stats = data.draw(profiles(member.profile.ruleset)).stats
            stats = copy_with(stats, phases=member.profile.stats.phases)  # an attack may name one
            self.table.campaign.statblocks.write("level up", {key: Statblock(copy_with(member.profile, stats=stats))})
            self.record_step(self.campaign_timeline, {key: None})

    @rule()
    def go_to_the_other_fight(self):
        """The first time, begin the second fight with the party as it then is."""
        encounter = self.table.encounter
        if len(self.fight_timelines) == 2:
            encounter.switch_to(next(id_ for id_ in self.fight_timelines if id_ != encounter.id))
        else:
            present = {key: member for key, member in self.party.items() if key != self.absent_key}
            setup = [*self.add_enemies, *add_members(present, 3), SetTurnOrder(begin=True)]
            encounter.switch_to(self.table.campaign.new_encounter("Second", setup))
            self.record_new_fight()

    @rule(data=st.data(), key=member_keys, heals=st.booleans())
    def change_a_member_in_the_party(self, data, key, heals):
        before = self.party_states()
        hits = damage_commands(key, self.party[key].profile.ruleset, (key,))
        with suppress(Refusal):
            self.table.campaign.party.execute(FullRestore(targets=(key,)) if heals else data.draw(hits))
            changed = {key: state for key, state in self.party_states().items() if state != before[key]}
            self.record_step(self.campaign_timeline, changed)

    @rule(key=member_keys)
    def edit_a_member(self, key):
        member = self.party[key]
        edited = replace(member, profile=copy_with(member.profile, notes=f"{member.profile.notes}!"))
        self.table.campaign.statblocks.write("edit", {key: edited})
        self.record_step(self.campaign_timeline, {})

    @rule(cap=st.sampled_from([0, 50, 75]), resistance=st.sampled_from(["damage", "hp"]))
    def change_the_rules(self, cap, resistance):
        for ruleset, house in (("typed-damage", {"cap": cap}), ("armor-thresholds", {"resistance": resistance})):
            before = self.table.campaign.rules
            self.table.set_house_rules(ruleset, **house)
            if self.table.campaign.rules != before:
                self.record_step(self.campaign_timeline, {})

    @precondition(lambda self: self.timeline.done)
    @rule()
    def undo(self):
        self.undo_or_redo(self.table.encounter, self.timeline, is_undo=True)

    @precondition(lambda self: self.timeline.can_redo)
    @rule()
    def redo(self):
        self.undo_or_redo(self.table.encounter, self.timeline, is_undo=False)

    @precondition(lambda self: self.table.campaign.history.undo_label)
    @rule()
    def undo_in_the_campaign(self):
        self.undo_or_redo(self.table.campaign.history, self.campaign_timeline, is_undo=True)

    @precondition(lambda self: self.table.campaign.history.redo_label)
    @rule()
    def redo_in_the_campaign(self):
        self.undo_or_redo(self.table.campaign.history, self.campaign_timeline, is_undo=False)

    @precondition(lambda self: len(self.fight_timelines) == 2)
    @rule(steps=st.integers(1, 3))
    def undo_and_redo_in_the_other_fight(self, steps):
        before = self.party
        self.go_to_the_other_fight()
        steps = min(steps, self.timeline.done)
        for is_undo in (True, False):
            for _ in range(steps):
                self.undo_or_redo(self.table.encounter, self.timeline, is_undo)
        self.go_to_the_other_fight()
        assert self.party == before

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
            campaign_then = SimpleNamespace(encounter=Snapshot(encounter, number))
            command = draw_command(data, campaign_then, list(built_in_rulesets()))
        try:
            replay = Replay(encounter, Correction(number, command, how == "insert")).run()
        except Refusal:
            assert how == "insert"
            return
        encounter.correct(replay)
        self.record_fight_step(replay.write_backs)
        if how == "same":
            assert (self.table.fight, replay.differences, replay.cautions) == (before, [], [])

    @precondition(lambda self: self.has_hit() and not self.table.fight.turn.ended)
    @rule(data=st.data())
    def correct_a_hit(self, data):
        encounter = self.table.encounter
        entries = encounter.log.entries(1)
        hit_numbers = [number for number, entry in entries.items() if isinstance(entry.command, DealDamage)]
        number = data.draw(st.sampled_from(hit_numbers))
        right_hit, had_natural_turns = draw_hit(data, Snapshot(encounter, number).fight), self.has_natural_turns()
        try:
            replay = Replay(encounter, Correction(number, right_hit)).run()
            encounter.correct(replay)
        except Refusal:
            return
        self.record_fight_step(replay.write_backs)
        if had_natural_turns and not replay.cautions:
            event("compared with the fight in which the hit was right")
            entries[number] = entries[number]._replace(command=right_hit)
            with suppress(Refusal):  # a delay that would not have been allowed
                fight, _ = self.play_from_scratch(list(entries.values()), keep_turns=False)
                assert self.table.fight == fight

    def has_natural_turns(self):
        """Return whether the turns went as the rules would have them, which an earlier correction may have changed."""
        with suppress(Refusal):
            replayed = self.play_from_scratch(self.entries, keep_turns=False)
            return replayed == (self.table.fight, self.unmarked_log_lines())
        return False

    @invariant()
    def each_history_is_as_it_was_at_its_step(self):
        campaign = self.table.campaign
        histories = [(campaign.history, self.campaign_timeline)]
        for id_, timeline in self.fight_timelines.items():
            encounter = campaign.get_encounter(id_)
            histories.append((encounter, timeline))
            assert version_of(encounter) == timeline.version
        for history, timeline in histories:
            assert (bool(history.undo_label), bool(history.redo_label)) == (timeline.done > 0, timeline.can_redo)

    @invariant()
    def the_party_is_as_the_last_write_left_it(self):
        assert self.party_states() == {key: write.state for key, write in self.last_write.items()}

    @invariant()
    def the_fight_is_what_its_log_plays_out_to(self):
        entries = self.table.encounter.log.entries(1)
        fight, lines = self.play_from_scratch(list(entries.values()), keep_turns=True)
        assert fight == self.table.fight
        assert lines == self.unmarked_log_lines()
        erosion = [pair for number, entry in entries.items() for pair in erosion_steps(number, entry.lines)]
        for who in fight.profiles:
            assert self.table.encounter.erosion.of(who) == tuple(step for owner, step in erosion if owner == who)

    def teardown(self):
        if hasattr(self, "table"):
            campaign, copy_path = self.table.campaign, Path(self.folder.name) / "copy"
            campaign.save_copy(copy_path)
            campaign.close()
            with closing(sqlite3.connect(copy_path)) as copy, closing(sqlite3.connect(campaign.path)) as file:
                assert list(copy.iterdump()) == list(file.iterdump())
            assert integrity_faults_of(campaign.path) == []
            self.folder.cleanup()


TestRandomHistories = RandomHistories.TestCase
TestRandomHistories.settings = settings(max_examples=30, stateful_step_count=30)
