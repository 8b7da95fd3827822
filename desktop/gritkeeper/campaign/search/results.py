"""Describes a match: what its row says, and where it leads. The words are worked out only for the rows in view."""

from datetime import date
from functools import cached_property
from typing import NamedTuple

from gritkeeper.campaign.campaign import Campaign
from gritkeeper.campaign.search.documents import NOTES_LABEL, Kind
from gritkeeper.campaign.search.places import EncounterPlace, FightPlace, LogPlace, NightPlace, Place, StatblockPlace
from gritkeeper.campaign.search.snippets import Snippet, snippet_of, unmarked
from gritkeeper.domain.names import join_nonempty
from gritkeeper.storage.search.index import Document
from gritkeeper.storage.search.terms import TermFinder


class Result:
    """It holds all that it needs, so it can still be painted after the campaign has changed."""

    def __init__(self, campaign: Campaign, kind: Kind, document: Document, finder: TermFinder) -> None:
        self.kind, self._document, self._finder = kind, document, finder
        self.date: date | None = None
        self.game = ""  # the name of a statblock's game, if that is not the campaign's
        self._name, self._summary = document.name, ""  # the summary is shown if the name has all the terms
        texts = dict(document.texts)
        if kind is Kind.NIGHT:
            night = campaign.journal.night(document.source)
            fights = (each.name for id_ in night.encounters if (each := campaign.encounter_list.get(id_)))
            self.date, self._name, self._summary = night.date, night.title, ", ".join(fights) or night.notes
        elif kind in (Kind.CHARACTER, Kind.CREATURE):
            [game] = document.facts
            if game != campaign.rules.ruleset and game in campaign.rulesets:
                self.game = campaign.rulesets[game].name
            labels = ("Role", "Player", "Tags", NOTES_LABEL)
            self._summary = join_nonempty(" · ", *(texts.get(label, "") for label in labels))
        elif encounter := campaign.encounter_list.get(document.source):
            self.date = encounter.date
            if kind is Kind.ENCOUNTER:
                archived = "archived" if encounter.is_archived else ""
                self._summary = join_nonempty(" · ", document.facts[0], archived, texts.get("With", ""))
            else:
                round_ = document.facts[2]
                self._name = texts[""]
                self._summary = f"{encounter.name} · {f'round {round_}' if round_ else 'before the fight'}"

    @property
    def is_log_line(self) -> bool:
        return self.kind is Kind.LOG_LINE

    @cached_property
    def title(self) -> Snippet:
        return snippet_of(self._name, self._finder)

    @cached_property
    def _best_text(self) -> tuple[str, str] | None:
        """Return the label and the text that have the most of the terms that the title lacks, if it lacks any."""
        missing = self._finder.terms - self._finder.terms_in(self._name)
        if not missing:
            return None
        return max(self._document.texts, key=lambda each: len(missing & self._finder.terms_in(each[1])), default=None)

    @cached_property
    def detail(self) -> Snippet:
        if not self._best_text:
            return unmarked(self._summary)
        label, text = self._best_text
        return snippet_of(text, self._finder).after(f"{label}: " if label else "")

    @property
    def place(self) -> Place:
        source, facts = self._document.source, self._document.facts
        if self.kind is Kind.LOG_LINE:
            return LogPlace(source, facts[0], facts[1])
        if self.kind is Kind.NIGHT:
            return NightPlace(source)
        if self.kind is not Kind.ENCOUNTER:
            return StatblockPlace(source)
        is_finished, is_in_notes = facts[1], self._best_text and self._best_text[0] == NOTES_LABEL
        return FightPlace(source) if is_finished and self.date and not is_in_notes else EncounterPlace(source)


class Group(NamedTuple):
    kind: Kind
    results: list[Result]
    total: int  # how many match, including those that are left out
    is_total_exact: bool  # if not, there are even more

    @property
    def title(self) -> str:
        return self.kind.replace("_", " ").capitalize()
