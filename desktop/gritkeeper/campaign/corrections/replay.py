"""Works out a correction, by playing the later commands again with the rolls and the rules that they had."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

from pydantic import ValidationError

from gritkeeper.campaign.base_encounter import BaseEncounter
from gritkeeper.campaign.corrections.cancelled_values import cancelled_values
from gritkeeper.campaign.corrections.corrected_log import CorrectedLog
from gritkeeper.campaign.corrections.derived_inputs import moved_rolls, plan_hit, stale_rolls, with_new_plan
from gritkeeper.campaign.corrections.pending_write_backs import PendingWriteBacks
from gritkeeper.campaign.corrections.played_turns import PlayedTurns, tick_rolls_of
from gritkeeper.campaign.corrections.taken_offers import TakenOffers
from gritkeeper.campaign.corrections.unrolled_damage import may_be_unrolled, needs_damage
from gritkeeper.campaign.corruption import raise_if_damaged
from gritkeeper.campaign.log.entries import EarliestRecords, LogEntry, StatblockSync, WriteBack
from gritkeeper.campaign.long_work import is_long_log
from gritkeeper.campaign.write_back import carry_over
from gritkeeper.domain.commands.base import Command, PassesTurn
from gritkeeper.domain.commands.damage import DealDamage
from gritkeeper.domain.commands.encounter import LinkStatblock
from gritkeeper.domain.commands.statblock_sync import sync_with_statblocks
from gritkeeper.domain.commands.turn_order import SetRound
from gritkeeper.domain.damage.receipt import LogLine
from gritkeeper.domain.fight.records import changes_between, with_records
from gritkeeper.domain.fight.state import Fight
from gritkeeper.domain.fight.transaction import FightTransaction, TickRoll, TurnChange
from gritkeeper.domain.fight.weapons import attack_named
from gritkeeper.domain.reloading import command_under, fight_under, statblock_under
from gritkeeper.domain.ruleset.registry import RulesetRegistry
from gritkeeper.domain.statblock import state_from_target
from gritkeeper.domain.validation_messages import validation_messages
from gritkeeper.domain.values import Refusal, copy_with
from gritkeeper.domain.views.fight_diff import describe_differences

_GOING_BACK = 0.05  # the share of the work that comes before any command is played


class Correction(NamedTuple):
    number: int  # of the log entry to correct
    command: Command | None  # the entry's new command, or None to delete the entry
    is_inserted: bool = False  # the entry stays, and the command goes after it
    dropped: frozenset[int] = frozenset()  # the numbers of later entries to delete too


class Caution(NamedTuple):
    text: str
    cancelling_entry: int | None = None  # the number of the entry that sets by hand what the correction changes


class Replay:
    """Changes nothing itself. Call `run` or `steps`, show the result, and pass it to `Encounter.correct` to save it."""

    def __init__(self, encounter: BaseEncounter, correction: Correction) -> None:
        if encounter.fight.turn.ended:
            raise Refusal("This fight is over. Undo reopens it.")
        if encounter.damaged_combatants:
            raise Refusal("A combatant's records are damaged, so this fight cannot be played again.")
        self._encounter, self._correction, self.original = encounter, correction, encounter.stored
        self._old_log = encounter.log
        chosen = self._old_log.entries(correction.number, 1).get(correction.number)
        if chosen is None:
            raise Refusal("That entry is no longer in the log.")
        self._chosen_entry, self.label = chosen, f"delete {chosen.label}"
        self._first_number = correction.number + correction.is_inserted  # the entries from here on are played again
        self.entry_count = self._old_log.count(self._first_number)
        self.log = CorrectedLog(encounter, self._first_number)
        self.corrected_lines: Sequence[LogLine] = ()  # of the command that was changed or inserted
        self.cautions: list[Caution] = []
        self.write_backs: list[WriteBack] = []
        self.fight = self.original  # as the last new entry leaves it
        self._rulesets = encounter.rulesets  # those whose models the fights have
        self._syncs: list[StatblockSync] = []  # these wait for the next new entry
        self._synced_fight = self.fight  # with those applied
        self._uncorrected = self.fight  # only its profiles are kept up to date, as the old entries had them
        self._turns = PlayedTurns()
        self._spare_rolls: list[TickRoll] = []  # from entries that are left out, whose ticks come with the next turn
        self._skipped_attack: DealDamage | None = None  # it began an action, and no attack has been played since
        self._pending_write_backs, self._offers = PendingWriteBacks(encounter.rulesets), TakenOffers()

    @cached_property
    def differences(self) -> list[str]:
        return describe_differences(self._encounter.fight, self._encounter.synced(self.fight), self._encounter.rulesets)

    def run(self) -> "Replay":
        for _ in self.steps():
            pass
        return self

    def steps(self) -> Iterator[float]:
        """Replay, yielding the fraction that is done after each entry. Raise Refusal if the correction does not fit."""
        chosen_number, command, is_inserted, dropped = self._correction
        yield from self._go_back()
        if command and is_inserted:
            # A command that passes the turn takes the place of the next entry that did.
            if isinstance(command, PassesTurn) and self._turns.first_number:
                self._spare_rolls = tick_rolls_of(self._old_log.entry(self._turns.first_number))
            self._use_rulesets(self._rulesets_of(self._chosen_entry))
            blank = LogEntry("", self._chosen_entry.rules_revision, command, (), [])
            self.log.insert(self._first_number, self._play_correction(command, blank, "insert"))
        may_stop = is_long_log(self.entry_count, len(self.original.profiles))
        last_chosen = max((chosen_number, *dropped))
        for count, (number, old) in enumerate(self._old_log.each_entry(self._first_number)):
            if may_stop and number > last_chosen and self._has_no_effect_left():
                self.log.keep_from(number)
                self.fight = self.original.copy()
                return
            yield _GOING_BACK + (1 - _GOING_BACK) * count / self.entry_count
            self._prepare_for(number, old)
            new = None
            if number == chosen_number and command:
                for text in moved_rolls(self._rulesets, self._synced_fight, old.command, command):
                    self._warn(old.lines, f"It {text}")
                new = self._play_correction(command, old, "correct")
            elif number == chosen_number or number in dropped:
                self._skip(old)
            else:
                new = self._play_again(number, old)
            self.log.replace(number, old, new)
        self._use_rulesets(self._encounter.rulesets)
        self._collect_write_backs()

    def _has_no_effect_left(self) -> bool:
        """Return whether the later entries would all come out as they are, so that they need not be played."""
        if not self.log.has_rejoined or self._syncs or self._spare_rolls or self._skipped_attack:
            return False
        return self._turns.are_unchanged and self._offers.are_unchanged and self._pending_write_backs.are_unchanged

    def _go_back(self) -> Iterator[float]:
        """Take the fight back to before the first entry that is played again, and note the turns that came later."""
        earliest = EarliestRecords(self._old_log)
        with raise_if_damaged(self._encounter.campaign.path):
            for count, old in enumerate(self._old_log.outlines(self._first_number)):
                yield _GOING_BACK * count / self.entry_count
                earliest.add(old.changes)
                if old.turn_change:
                    self._turns.add_turn(old.number, TurnChange(*old.turn_change))
                if SetRound.stored_name in old.command:
                    self._turns.add_rounds(old.number, self._old_log.entry(old.number))
            fight = self._encounter.with_records(self.original, earliest.records())
        self.fight = self._synced_fight = self._uncorrected = fight

    def _use_rulesets(self, rulesets: RulesetRegistry) -> None:
        """Read the combatants as that revision's games do. Before and after the replay, it is the encounter's."""
        if rulesets is not self._rulesets:
            fights = (fight_under(fight, rulesets) for fight in (self.fight, self._synced_fight, self._uncorrected))
            self._rulesets, (self.fight, self._synced_fight, self._uncorrected) = rulesets, fights

    def _in_play(self, command: Command) -> Command:
        return command if self._rulesets is self._encounter.rulesets else command_under(command, self._rulesets)

    def _for_the_log(self, command: Command) -> Command:
        rulesets = self._encounter.rulesets
        return command if self._rulesets is rulesets else command_under(command, rulesets)

    def _rulesets_of(self, old: LogEntry) -> RulesetRegistry:
        return self._encounter.campaign.history.rulesets_at(old.rules_revision)

    def _prepare_for(self, number: int, old: LogEntry) -> None:
        self._use_rulesets(self._rulesets_of(old))
        if self._synced_fight.is_prepared:
            for sync in old.syncs:
                fight = self._synced_fight
                # Those who come in must take the ids that later commands know them by.
                fight = replace(fight, order=copy_with(fight.order, last_id=max(fight.order.last_id, sync.last_id)))
                statblocks = {key: statblock_under(each, self._rulesets) for key, each in sync.statblocks.items()}
                self._synced_fight = sync_with_statblocks(fight, self._rulesets, statblocks)
                self._syncs.append(sync)
        if profiles := [change.new_record for change in old.changes if change.kind == "profiles"]:
            with raise_if_damaged(self._encounter.campaign.path):
                self._uncorrected = with_records(self._uncorrected, profiles, self._rulesets)
        self._turns.move_to(number)

    def _play(self, command: Command, old: LogEntry, is_corrected: bool) -> LogEntry:
        """Return a new entry in place of `old`, which has no label if the command is inserted."""
        tx = FightTransaction(self._synced_fight, self._rulesets, self._turns.recorded if old.label else None)
        tx.given_rolls += self._spare_rolls
        try:
            label = command.apply(tx)
        except ValidationError as error:  # an action's inputs are read only now
            raise Refusal(f"Its {validation_messages(error)[0]}.") from error
        if isinstance(command, PassesTurn):
            command = self._with_rolls_used(command, tx)
        if is_corrected and tx.lines:
            tx.lines[0] = copy_with(tx.lines[0], corrected=True)
        if isinstance(command, LinkStatblock):
            self._check_saved_copy(command, old)
        write_backs = self._pending_write_backs.replay(old, self._synced_fight, self._rulesets)
        self._offers.pair_up(old.lines, tx.lines)
        changed = changes_between(self.fight, tx.fight)
        command = self._for_the_log(command)
        new = LogEntry(label, old.rules_revision, command, tx.lines, changed, tx.turn_change, self._syncs, write_backs)
        self._turns.follow(new)
        self.fight, self._synced_fight, self._syncs = tx.fight, tx.fight, []
        return new

    def _with_rolls_used(self, command: PassesTurn, tx: FightTransaction) -> PassesTurn:
        """Return the command with the rolls that its ticks have now used. Warn about dice that nobody rolled."""
        for roll in tx.tick_rolls:
            if roll not in (*command.tick_rolls, *self._spare_rolls):
                name = (self._synced_fight.profiles | tx.fight.profiles)[roll.who].name
                text = f"{roll.name} on {name} was never rolled, and counts as its average of {roll.amount}."
                self._warn(tx.lines, f"{text} Correct that turn's entry next, to give a roll.")
        if tx.turn_change:
            self._spare_rolls = []
        return copy_with(command, tick_rolls=tuple(tx.tick_rolls))

    def _play_correction(self, command: Command, old: LogEntry, verb: str) -> LogEntry:
        new = self._play(self._in_play(command), old, is_corrected=True)
        self.corrected_lines, self.label = new.lines, f"{verb} {old.label or new.label}"
        return new

    def _play_again(self, number: int, old: LogEntry) -> LogEntry | None:
        """Return the new entry, or None if the old one no longer fits."""
        assert old.command is not None
        try:
            command = self._in_play(old.command).rebased(old.changes, self._synced_fight)
            command = self._pending_write_backs.with_corrected_state(command)
            command = self._offers.updated(command, old, self._synced_fight)
            if isinstance(command, DealDamage):
                command = self._with_corrected_stats(self._paying_if_first(command), old)
            new = self._play(command, old, is_corrected=bool(old.lines and old.lines[0].corrected))
        except Refusal as refusal:
            self._skip(old)
            self._warn(old.lines, f"“{old.headline}” no longer fits, and is left out. {refusal}")
            return None
        overruled_before = [(line.round, line.who) for line in old.lines if line.overruled]
        for line in new.lines:
            if line.overruled and (line.round, line.who) not in overruled_before:
                self._warn([line], f"{line.name} {line.summary}, and that does not change.")
        if old.command.overwrites_values and (values := cancelled_values(old, new)):
            verb = "were" if len(values) > 1 or values[0].startswith("the") else "was"  # "the conditions of" is plural
            text = f"{' and '.join(values)} {verb} set by hand, which cancels the correction there."
            self._warn(new.lines, text, cancelling=number)
        return new

    def _skip(self, old: LogEntry) -> None:
        self._offers.pair_up(old.lines, ())
        self._pending_write_backs.replay(old, None, self._rulesets)
        if self._turns.is_still_to_begin(self._synced_fight):
            self._spare_rolls += tick_rolls_of(old)
        if isinstance(old.command, DealDamage) and not old.command.continues:
            self._skipped_attack = old.command

    def _paying_if_first(self, command: DealDamage) -> DealDamage:
        """Return a later attack of an action as its first, which pays for it, if the real first is left out."""
        skipped = self._skipped_attack
        if skipped is None or skipped.by != command.by:
            return command
        self._skipped_attack = None
        return copy_with(command, continues=False)

    def _with_corrected_stats(self, command: DealDamage, old: LogEntry) -> DealDamage:
        """Return a later hit as it would have been given with the corrected stats of its attacker and targets."""
        fight, rulesets, old_profiles = self._synced_fight, self._rulesets, self._uncorrected.profiles
        involved = [who for who in (command.by, *(target.who for target in command.targets)) if who is not None]
        if not all(who in old_profiles and who in fight.profiles for who in involved):
            return command
        differing = {who: old_profiles[who] for who in involved if old_profiles[who] != fight.profiles[who]}
        if not differing or any(profile.ruleset != fight.profiles[who].ruleset for who, profile in differing.items()):
            return command
        old_fight, targets = replace(fight, profiles=fight.profiles | differing), []
        if attack_named(old_fight, command.by, command.weapon) and not attack_named(fight, command.by, command.weapon):
            self._check_unrolled_damage(command, command, old_fight, old)
            return command  # its attack was renamed or removed, which says nothing of what that attack did
        for target in command.targets:
            old_plan, plan = plan_hit(rulesets, old_fight, command, target), plan_hit(rulesets, fight, command, target)
            targets.append(with_new_plan(target, old_plan, plan))
            for text in stale_rolls(target, old_plan, targets[-1], plan):
                self._warn(old.lines, f"“{old.headline}” {text}")
        corrected = copy_with(command, targets=tuple(targets))
        self._check_unrolled_damage(command, corrected, old_fight, old)
        return corrected

    def _check_unrolled_damage(self, miss: DealDamage, corrected: DealDamage, old_fight: Fight, old: LogEntry) -> None:
        """Warn about a miss that now hits. `old_fight` has the stats that the miss was played with."""
        rulesets = self._rulesets
        if any(line.landed for line in old.lines if line.event == "hit") or not may_be_unrolled(old_fight, miss):
            return
        if needs_damage(rulesets, self._synced_fight, corrected) and not needs_damage(rulesets, old_fight, miss):
            advice = "Correct that entry next, to give it."
            self._warn(old.lines, f"“{old.headline}” now hits, but its damage was never rolled. {advice}")

    def _check_saved_copy(self, link: LinkStatblock, old: LogEntry) -> None:
        """Warn about a combatant that was saved as a statblock, with a state that the correction changes."""
        fight, rulesets = self._synced_fight, self._rulesets
        if link.origin.state or link.origin.in_party:
            ruleset = rulesets[fight.profiles[link.who].ruleset]
            target = carry_over.target_on_leaving(fight, rulesets, link.who, link.cleared)
            if state_from_target(ruleset, target) != link.origin.state:
                self._warn(old.lines, f"{link.origin.name} was saved as it then stood. That copy stays as it is.")

    def _warn(self, lines: Sequence[LogLine], text: str, cancelling: int | None = None) -> None:
        round_ = lines[-1].round if lines else self._synced_fight.turn.round
        when = f"Round {round_}" if round_ else "Before the fight"
        self.cautions.append(Caution(f"{when}: {text}", cancelling))

    def _collect_write_backs(self) -> None:
        statblocks, last_written = self._encounter.campaign.statblocks, self._encounter.last_written_keys()
        for fix, can_apply in self._pending_write_backs.fixes(statblocks, last_written):
            outcome = "has changed since leaving the fight, and stays so in the party"
            if can_apply:
                self.write_backs.append(fix)
                outcome = "had left the fight, and is corrected in the party too"
            self.cautions.append(Caution(f"{fix.after.profile.name} {outcome}."))
