"""Changes the past: plays the later commands again, with the rolls and under the rules that they had."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from pydantic import ValidationError

from gritkeeper.campaign.corrections.derived_inputs import planned, replanned, stale_rolls
from gritkeeper.campaign.corrections.pending_write_backs import PendingWriteBacks
from gritkeeper.campaign.corrections.taken_offers import TakenOffers
from gritkeeper.campaign.corrections.unrolled_damage import may_be_unrolled, needs_damage
from gritkeeper.campaign.corruption import validating
from gritkeeper.campaign.encounter import Encounter
from gritkeeper.campaign.log.entries import Entry, Following, Handed
from gritkeeper.campaign.write_back import carry_over
from gritkeeper.domain.commands.base import Command
from gritkeeper.domain.commands.damage import DealDamage
from gritkeeper.domain.commands.encounter import LinkStatblock
from gritkeeper.domain.commands.statblock_sync import sync_with_statblocks
from gritkeeper.domain.damage.receipt import LogLine
from gritkeeper.domain.fight.records import as_they_were, changes
from gritkeeper.domain.fight.state import Fight
from gritkeeper.domain.fight.transaction import FightTransaction, RecordedTurns
from gritkeeper.domain.fight.weapons import attack_named
from gritkeeper.domain.ruleset.registry import RulesetRegistry
from gritkeeper.domain.statblock import state_of
from gritkeeper.domain.validation_messages import validation_messages
from gritkeeper.domain.values import Refusal, copy_with
from gritkeeper.domain.views.fight_diff import differences

_CHANGED_SINCE = "has changed since leaving the fight, and stays so in the party"


class Correction(NamedTuple):
    """Of the entry of that number."""

    number: int
    command: Command | None  # None deletes it
    is_inserted: bool = False  # the command goes after it, and it stays
    dropped: frozenset[int] = frozenset()  # later entries that go too


class Caution(NamedTuple):
    text: str
    cancelling: int | None = None  # the entry that sets by hand what the correction changes


class Replay:
    """Works out what a correction would do. `Encounter.correct` then makes it so."""

    def __init__(self, encounter: Encounter, correction: Correction) -> None:
        if encounter.fight.turn.ended:
            raise Refusal("This fight is over. Undo reopens it.")
        if encounter.aside:
            raise Refusal("A combatant's records are damaged, so this fight cannot be played again.")
        self._encounter, self._correction, self.start = encounter, correction, encounter.stored
        self.first = correction.number + correction.is_inserted
        self.entries: list[Entry] = []
        self.told: Sequence[LogLine] = ()  # of the command that was changed or inserted
        self.cautions: list[Caution] = []
        self.handed: list[Handed] = []
        self._old = encounter.log.entries(correction.number)
        if correction.number not in self._old:
            raise Refusal("That entry is no longer in the log.")
        self._subject = self._old.pop(correction.number) if correction.is_inserted else self._old[correction.number]
        with validating(encounter.campaign.path):
            before = as_they_were(entry.changes for entry in reversed(self._old.values()))
            self.fight = self._now = encounter.restored(self.start, before)
        self._as_played = self.fight  # only its profiles are kept up, as the old entries had them
        self._followed: list[Following] = []  # since the last entry that still fits
        # For each turn that was played, the last entry that began it: a delayed one begins twice.
        self._later = {entry.handover[1:]: number for number, entry in self._old.items() if entry.handover}
        self._rulesets: dict[int, RulesetRegistry] = {
            encounter.campaign.history.rules_revision: encounter.campaign.rulesets
        }
        self._debts = PendingWriteBacks()
        self._offers = TakenOffers()
        self.label = f"delete {self._subject.label}"

    @property
    def length(self) -> int:
        """How many entries there are to play again."""
        return len(self._old)

    def run(self) -> "Replay":
        for _ in self.steps():
            pass
        return self

    def steps(self) -> Iterator[int]:
        """Yields how many entries are played. Raises Refusal if the correction itself does not fit."""
        number, command, is_inserted, dropped = self._correction
        if command and is_inserted:
            self._play_own(command, Entry("", self._subject.rules_revision, command, (), []), "insert")
        for count, (at, old) in enumerate(self._old.items()):
            yield count
            self._follow(old)
            self._note_profiles(old)
            if old.handover and self._later[old.handover[1:]] == at:
                del self._later[old.handover[1:]]
            if at == number and command:
                self._mind_moved_rolls(command, old)
                self._play_own(command, old, "correct")
            elif at == number or at in dropped:
                self._offers.note(old.lines, ())
                self._debts.handed(old, None, self._rulesets_of(old))
            else:
                self._play_again(at, old)
        self._hand_over()

    @property
    def differences(self) -> list[str]:
        encounter = self._encounter
        return differences(encounter.fight, encounter.followed(self.fight), encounter.rulesets)

    def _rulesets_of(self, old: Entry) -> RulesetRegistry:
        if old.rules_revision not in self._rulesets:
            self._rulesets[old.rules_revision] = self._encounter.campaign.history.revision(old.rules_revision)[1]
        return self._rulesets[old.rules_revision]

    def _follow(self, old: Entry) -> None:
        for following in old.followed if self._now.prepared else ():
            # Those who come in take the ids that later commands know them by.
            order = copy_with(self._now.order, last_id=max(self._now.order.last_id, following.last_id))
            self._now = sync_with_statblocks(
                replace(self._now, order=order), self._rulesets_of(old), following.statblocks
            )
            self._followed.append(following)

    def _note_profiles(self, old: Entry) -> None:
        if profiles := [change.new for change in old.changes if change.kind == "profiles"]:
            with validating(self._encounter.campaign.path):
                self._as_played = self._encounter.restored(self._as_played, profiles)

    def _with_corrected_stats(self, strike: DealDamage, old: Entry) -> DealDamage:
        """Return a later hit as it would have been given with the corrected stats of its attacker and targets."""
        now, rulesets, played = self._now, self._rulesets_of(old), self._as_played.profiles
        parties = [who for who in (strike.by, *(aim.who for aim in strike.targets)) if who is not None]
        if not all(who in played and who in now.profiles for who in parties):
            return strike
        differing = {who: played[who] for who in parties if played[who] != now.profiles[who]}
        if not differing or any(profile.ruleset != now.profiles[who].ruleset for who, profile in differing.items()):
            return strike
        then, aims = replace(now, profiles=now.profiles | differing), []
        if attack_named(then, strike.by, strike.weapon) and not attack_named(now, strike.by, strike.weapon):
            self._mind_unrolled_damage(strike, strike, then, old)
            return strike  # its attack was renamed or removed, which says nothing of what that attack did
        for aim in strike.targets:
            before, after = planned(rulesets, then, strike, aim), planned(rulesets, now, strike, aim)
            aims.append(replanned(aim, before, after))
            for text in stale_rolls(aim, before, aims[-1], after):
                self._caution(old.lines, f"“{old.headline}” {text}")
        corrected = copy_with(strike, targets=tuple(aims))
        self._mind_unrolled_damage(strike, corrected, then, old)
        return corrected

    def _mind_moved_rolls(self, command: Command, old: Entry) -> None:
        """Caution about a roll that a corrected hit takes along to another target or attacker."""
        was, fight, rulesets = old.command, self._now, self._rulesets_of(old)
        if not (
            isinstance(was, DealDamage) and isinstance(command, DealDamage) and len(was.targets) == len(command.targets)
        ):
            return
        for old_aim, aim in zip(was.targets, command.targets, strict=True):
            if (was.by, old_aim.who) != (command.by, aim.who) and {old_aim.who, aim.who} <= fight.profiles.keys():
                before, after = planned(rulesets, fight, was, old_aim), planned(rulesets, fight, command, aim)
                for text in stale_rolls(old_aim, before, aim, after):
                    self._caution(old.lines, f"It {text}")

    def _mind_unrolled_damage(self, strike: DealDamage, corrected: DealDamage, then: Fight, old: Entry) -> None:
        """Caution about a miss that now hits. `then` is the table with the stats that `strike` was played with."""
        rulesets = self._rulesets_of(old)
        if any(line.landed for line in old.lines if line.event == "hit") or not may_be_unrolled(then, strike):
            return
        if needs_damage(rulesets, self._now, corrected) and not needs_damage(rulesets, then, strike):
            advice = "Correct that entry next, to give it."
            self._caution(old.lines, f"“{old.headline}” now hits, but its damage was never rolled. {advice}")

    def _play(self, command: Command, old: Entry, corrected: bool) -> Entry:
        tx = FightTransaction(
            self._now, self._rulesets_of(old), RecordedTurns(old.handover, self._later) if old.label else None
        )
        try:
            label = command.apply(tx)
        except ValidationError as error:  # an action's inputs are read only now
            raise Refusal(f"Its {validation_messages(error)[0]}.") from error
        lines = [copy_with(line, corrected=True) for line in tx.lines[:corrected]] + tx.lines[corrected:]
        if isinstance(command, LinkStatblock):
            self._mind_copies(command, old)
        handed = self._debts.handed(old, self._now, self._rulesets_of(old))
        self._offers.note(old.lines, lines)
        changed = changes(self.fight, tx.fight)
        self.entries.append(
            Entry(label, old.rules_revision, command, lines, changed, tx.turn_change, self._followed, handed)
        )
        self.fight, self._now, self._followed = tx.fight, tx.fight, []
        return self.entries[-1]

    def _play_own(self, command: Command, old: Entry, verb: str) -> None:
        new = self._play(command, old, corrected=True)
        self.told, self.label = new.lines, f"{verb} {old.label or new.label}"

    def _play_again(self, number: int, old: Entry) -> None:
        assert old.command is not None
        try:
            command = self._debts.rejoining(old.command.rebased(old.changes, self._now))
            command = self._offers.updated(command)
            if isinstance(command, DealDamage):
                command = self._with_corrected_stats(command, old)
            new = self._play(command, old, corrected=bool(old.lines and old.lines[0].corrected))
        except Refusal as refusal:
            self._offers.note(old.lines, ())
            self._debts.handed(old, None, self._rulesets_of(old))
            self._caution(old.lines, f"“{old.headline}” no longer fits, and is left out. {refusal}")
            return
        known = [(line.round, line.who) for line in old.lines if line.overruled]
        for line in (line for line in new.lines if line.overruled and (line.round, line.who) not in known):
            self._caution([line], f"{line.name} {line.summary}, and that stands.")
        if old.command.by_hand and (cancelled := _cancelled(old, new)):
            self._caution(new.lines, f"{cancelled} set by hand, which cancels the correction there.", number)

    def _caution(self, lines: Sequence[LogLine], text: str, cancelling: int | None = None) -> None:
        round_ = lines[-1].round if lines else self._now.turn.round
        self.cautions.append(Caution(f"{f'Round {round_}' if round_ else 'Before the fight'}: {text}", cancelling))

    def _mind_copies(self, link: LinkStatblock, old: Entry) -> None:
        fight, rulesets = self._now, self._rulesets_of(old)
        if link.origin.state or link.origin.in_party:
            ruleset = rulesets[fight.profiles[link.who].ruleset]
            if state_of(ruleset, carry_over.on_leaving(fight, rulesets, link.who, link.cleared)) != link.origin.state:
                self._caution(old.lines, f"{link.origin.name} was saved as it then stood. That copy stays as it is.")

    def _hand_over(self) -> None:
        for owed, can_be_paid in self._debts.settled(
            self._encounter.campaign.statblocks, self._encounter.last_written()
        ):
            self.handed += [owed] * can_be_paid
            how = "had left the fight, and is corrected in the party too" if can_be_paid else _CHANGED_SINCE
            self.cautions.append(Caution(f"{owed.after.profile.name} {how}."))


def _cancelled(old: Entry, new: Entry) -> str:
    """What now stands otherwise when it is set. A number that is already as it is set to has no step."""

    def found(entry: Entry) -> set[tuple[int | None, str, object]]:
        steps = ((line.who, step) for line in entry.lines for step in line.receipt if step.before is not None)
        borne = (change for change in entry.changes if change.kind == "borne" and change.before)
        return {(who, step.rule, step.before) for who, step in steps} | {
            (each.who, "the conditions", str(each.before)) for each in borne
        }

    names = {line.who: line.name for line in new.lines}
    set_ = sorted({f"{rule} of {names[who]}" for who, rule, _ in found(old) ^ found(new) if who in names})
    return f"{' and '.join(set_)} {'were' if len(set_) > 1 or set_[0].startswith('the') else 'was'}" if set_ else ""
