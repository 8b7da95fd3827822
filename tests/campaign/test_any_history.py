"""Whatever is done, undone, redone, corrected and reopened, the fight is what its log plays out to."""

from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from types import SimpleNamespace
from typing import NamedTuple

from hypothesis import event, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule

from gritkeeper.campaign.correcting import Correction, Replay
from gritkeeper.campaign.opening import kept_in, unsaved_campaign
from gritkeeper.campaign.past import Past
from gritkeeper.campaign.wear import wear_in
from gritkeeper.domain.commands.order import LineUp, NextTurn
from gritkeeper.domain.commands.pools import Strike
from gritkeeper.domain.commands.roster import Add, Newcomer
from gritkeeper.domain.play import Play, Script
from gritkeeper.domain.values import Refusal, but
from gritkeeper.rulesets import RULESETS
from tests.strategies import draw_command, profiles, strikes
from tests.table import Table, faults_of


class Version(NamedTuple):
    fight: object
    entries: list


class AnyHistory(RuleBasedStateMachine):
    @initialize(data=st.data())
    def begin(self, data):
        games = data.draw(st.lists(st.sampled_from(list(RULESETS)), min_size=3, max_size=3))
        setup = [
            Add(profile=data.draw(profiles(id_)), newcomers=(Newcomer(who=who),)) for who, id_ in enumerate(games, 1)
        ]
        unsaved = unsaved_campaign("Any", setup=[*setup, LineUp(begin=True)])
        self.folder = TemporaryDirectory()
        self.table = Table(kept_in(Path(self.folder.name), unsaved, "Any"))
        self.start = self.table.fight
        self.versions, self.at = [self.version()], 0
        # So that every run has a past, and one corrected hit.
        for _ in range(3):
            self.turn(data)
            self.command(data)
        if any(isinstance(each.command, Strike) for each in self.versions[self.at].entries):
            self.correct_a_hit(data)

    def version(self):
        return Version(self.table.fight, list(self.table.encounter.log.entries(1).values()))

    def took_a_step(self):
        self.at += 1
        self.versions[self.at :] = [self.version()]

    def played(self, steps, scripted=False):
        """With nothing but the domain. Each step is a command, the id of its rules, and perhaps how the turn passed."""
        fight, lines = self.start, []
        for at, (command, revision, handover) in enumerate(steps):
            later = {each[1:] for _, _, each in steps[at + 1 :] if each}
            play = Play(
                fight, self.table.campaign.history.revision(revision)[1], Script(handover, later) if scripted else None
            )
            command.play(play)
            fight, lines = play.fight, [*lines, *play.lines]
        return fight, lines

    def do(self, command):
        with suppress(Refusal):
            self.table.do(command)
            self.took_a_step()

    @rule(data=st.data())
    def command(self, data):
        self.do(draw_command(data, self.table.campaign, list(RULESETS)))

    @rule(data=st.data())
    def turn(self, data):
        if self.table.fight.profiles:
            self.do(self.a_hit(data, self.table.fight))
        self.do(NextTurn())

    def a_hit(self, data, fight):
        who = data.draw(st.sampled_from(fight.lineup))
        return data.draw(strikes(who, fight.profiles[who].ruleset, tuple(sorted(fight.profiles))))

    @rule(cap=st.sampled_from([0, 50, 75]), resistance=st.sampled_from(["damage", "hp"]))
    def change_the_rules(self, cap, resistance):
        self.table.house("typed-damage", cap=cap)
        self.table.house("armor-thresholds", resistance=resistance)

    @precondition(lambda self: self.at)
    @rule()
    def undo(self):
        self.table.encounter.undo()
        self.at -= 1

    @precondition(lambda self: self.at + 1 < len(self.versions))
    @rule()
    def redo(self):
        self.table.encounter.redo()
        self.at += 1

    @rule()
    def reopen(self):
        self.table.reopen()

    @precondition(lambda self: self.versions[self.at].entries)
    @rule(data=st.data(), how=st.sampled_from(["same", "delete", "insert"]))
    def correct_anything(self, data, how):
        encounter, before = self.table.encounter, self.table.fight
        number, entry = data.draw(st.sampled_from(list(encounter.log.entries(1).items())))
        command = entry.command if how == "same" else None
        if how == "insert":
            command = draw_command(data, SimpleNamespace(encounter=Past(encounter, number)), list(RULESETS))
        try:
            replay = Replay(encounter, Correction(number, command, how == "insert")).run()
        except Refusal:
            assert how == "insert"
            return
        encounter.correct(replay)
        self.took_a_step()
        if how == "same":
            assert (self.table.fight, replay.differences, replay.cautions) == (before, [], [])

    @precondition(lambda self: any(isinstance(each.command, Strike) for each in self.versions[self.at].entries))
    @rule(data=st.data())
    def correct_a_hit(self, data):
        encounter = self.table.encounter
        entries = encounter.log.entries(1)
        number = data.draw(st.sampled_from([at for at, each in entries.items() if isinstance(each.command, Strike)]))
        right, was_natural = self.a_hit(data, Past(encounter, number).fight), self.is_natural(entries)
        try:
            encounter.correct(replay := Replay(encounter, Correction(number, right)).run())
        except Refusal:
            return
        self.took_a_step()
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
                [but(line, corrected=False) for line in self.table.encounter.log.lines()],
            )
        return False

    @invariant()
    def is_as_it_was_at_this_step(self):
        encounter = self.table.encounter
        assert self.version() == self.versions[self.at]
        assert (bool(encounter.undo_label), bool(encounter.redo_label)) == (
            self.at > 0,
            self.at + 1 < len(self.versions),
        )

    @invariant()
    def agrees_with_a_fresh_replay(self):
        entries = self.table.encounter.log.entries(1)
        fight, lines = self.played(
            [(each.command, each.rules_revision, each.handover) for each in entries.values()], scripted=True
        )
        assert fight == self.table.fight
        assert lines == [but(line, corrected=False) for line in self.table.encounter.log.lines()]
        worn = [pair for number, each in entries.items() for pair in wear_in(number, each.lines)]
        for who in fight.profiles:
            assert self.table.encounter.wear.of(who) == tuple(wear for bearer, wear in worn if bearer == who)

    def teardown(self):
        if hasattr(self, "table"):
            self.table.campaign.close()
            assert faults_of(self.table.campaign.path) == []
            self.folder.cleanup()


TestAnyHistory = AnyHistory.TestCase
TestAnyHistory.settings = settings(max_examples=30, stateful_step_count=20)
