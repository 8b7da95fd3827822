"""A change to a campaign's games. It is worked out first, so that the GM can see what it does, and then saved."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple, Self

from gritkeeper.campaign.base_campaign import BaseCampaign
from gritkeeper.campaign.games.usage import changed_games
from gritkeeper.campaign.own_games.combatant_effects import CombatantEffects
from gritkeeper.campaign.own_games.comparison import Effect, compare_games
from gritkeeper.campaign.own_games.revising import definition_in
from gritkeeper.campaign.statblock_records import to_record
from gritkeeper.domain.character_level import with_level_of
from gritkeeper.domain.fight.state import Fight
from gritkeeper.domain.names import join_names
from gritkeeper.domain.reloading import fight_under, statblock_under
from gritkeeper.domain.ruleset.campaign_rules import CampaignRules
from gritkeeper.domain.values import Refusal
from gritkeeper.rulesets import rulesets_under
from gritkeeper.storage.values import CampaignEdit, StatblockRecord, StatblockSummary

_MAX_LINES = 12  # of one section, for the warnings and again for the rest
_PAGE_SIZE = 40


class Section(NamedTuple):
    title: str
    effects: list[Effect]


class _Findings:
    """Collects the effects on a number of combatants. Those with the same effect share a line."""

    def __init__(self) -> None:
        self._names = defaultdict[Effect, list[str]](list)

    def add(self, name: str, effects: Iterable[Effect]) -> None:
        for effect in effects:
            self._names[effect].append(name)

    def lines(self) -> list[Effect]:
        lines = []
        for is_warning in (True, False):
            found = [(effect, names) for effect, names in self._names.items() if effect.is_warning == is_warning]
            if is_warning:  # a warning about many must not be crowded out
                found.sort(key=lambda pair: -len(pair[1]))
            lines += [Effect(f"{join_names(names)}: {effect.text}", is_warning) for effect, names in found[:_MAX_LINES]]
            if more := sum(len(names) for _, names in found[_MAX_LINES:]):
                lines.append(Effect(f"And {more:,} more {'warnings' if is_warning else 'like these'}.", is_warning))
        return lines or [Effect("Nobody's numbers change.")]


class GameChange:
    """Call `run` or `steps`, show the `sections` if the change `is_in_use`, and then go through `saving`."""

    def __init__(
        self, campaign: BaseCampaign, rules: CampaignRules, unfinished_fights: Callable[[], list[Fight]]
    ) -> None:
        self._campaign, self.rules, self._unfinished_fights = campaign, rules, unfinished_fights
        self._rules_before, self._done, self._rulesets = campaign.rules, campaign.history.done, rulesets_under(rules)
        old = campaign.rules
        self._added = [id_ for id_ in rules.games if id_ not in old.games]
        redefined = changed_games(old, rules)
        self._changed = [id_ for id_ in old.games if id_ in redefined or old.conditions[id_] != rules.conditions[id_]]
        self._party, self._bestiary = (
            {key: each for key, each in summaries.items() if each.ruleset in self._changed}
            for summaries in ((campaign.statblocks.party, campaign.statblocks.bestiary) if self._changed else ({}, {}))
        )
        self.total = len(self._party) + len(self._bestiary)  # of the steps
        self.is_in_use = bool(self.total)
        self.sections: list[Section] = []
        self.refreshed: list[StatblockRecord] = []  # those that lists now show differently, or whose level moves

    @property
    def label(self) -> str:
        verb, ids = ("change", self._changed) if self._changed else ("add", self._added)
        return f"{verb} {join_names([self._rulesets[id_].name for id_ in ids])}"

    def run(self) -> Self:
        for _ in self.steps():
            pass
        return self

    def steps(self) -> Iterator[int]:
        """Work the change out, yielding how many statblocks are done."""
        effects = {}
        for id_ in self._changed:
            old, new = self._campaign.rulesets[id_], self._rulesets[id_]
            game = definition_in(self.rules, id_)
            effects[id_] = CombatantEffects(old, new, game)
            title = "The game" if len(self._changed) == 1 else old.name
            self.sections.append(Section(title, compare_games(definition_in(self._rules_before, id_), game)))
        for fight in self._unfinished_fights() if effects else ():
            self._add_fight(fight, effects)
            yield 0
        yield from self._add_statblocks("The party", self._party, effects, 0)
        yield from self._add_statblocks("The bestiary", self._bestiary, effects, len(self._party))

    def _add_fight(self, fight: Fight, effects: dict[str, CombatantEffects]) -> None:
        playing = [who for who in fight.lineup if fight.profiles[who].ruleset in effects]
        if fight.is_prepared:  # its party members are listed with the party
            playing = [who for who in playing if not (who in fight.origins and fight.origins[who].in_party)]
        if not playing:
            return
        after, findings = fight_under(fight, self._rulesets), _Findings()
        for who in playing:
            profile = fight.profiles[who]
            findings.add(profile.name, effects[profile.ruleset].of(fight.target(who), after.target(who)))
        stage = "prepared" if fight.is_prepared else f"running, in round {fight.turn.round}"
        self.sections.append(Section(f"{fight.info.name} ({stage})", findings.lines()))
        self.is_in_use = True

    def _add_statblocks(
        self, title: str, summaries: dict[int, StatblockSummary], effects: dict[str, CombatantEffects], done: int
    ) -> Iterator[int]:
        keys, findings = list(summaries), _Findings()
        for start in range(0, len(keys), _PAGE_SIZE):
            yield done + start
            for key, statblock in self._campaign.statblocks.read(keys[start : start + _PAGE_SIZE]).items():
                id_, after = statblock.profile.ruleset, statblock_under(statblock, self._rulesets)
                targets = statblock.target(self._campaign.rulesets[id_]), after.target(self._rulesets[id_])
                findings.add(statblock.profile.name, effects[id_].of(*targets))
                with_level = with_level_of(self._rulesets[id_], after, statblock)
                record = to_record(key, with_level, self._rulesets)
                if record.summary != summaries[key] or with_level is not after:
                    self.refreshed.append(record)
        if keys:
            self.sections.append(Section(f"{title} ({len(keys):,} of this game)", findings.lines()))

    def joined_with(self, edit: CampaignEdit) -> CampaignEdit:
        """Return an edit that has the new rules, with the refreshed statblocks that it does not write itself."""
        if self._campaign.history.done != self._done or self._campaign.rules != self._rules_before:
            raise Refusal("The campaign was changed meanwhile. Try again.")
        if not self.refreshed:
            return edit
        written = {record.summary.key for record in edit.put}
        return edit._replace(put=[*edit.put, *(each for each in self.refreshed if each.summary.key not in written)])

    def apply(self) -> None:
        """Save the change, which has been worked out, as one undo step. If nothing differs, there is no step."""
        edit = self.joined_with(CampaignEdit(self.label, rules=self.rules.model_dump(mode="json")))
        if self._added or self._changed:
            self._campaign.history.apply_edit(edit)

    def save(self) -> None:
        """Work the change out and save it, without asking."""
        self.run().apply()
