"""After any history of changes, search finds what a plain scan finds. Part way through indexing, it finds no more."""

from contextlib import closing, suppress
from random import Random

import pytest

from gritkeeper.campaign.corrections.replay import Correction, Replay
from gritkeeper.campaign.files.backups import Backups
from gritkeeper.campaign.files.open import open_campaign
from gritkeeper.campaign.files.restore import restore
from gritkeeper.campaign.search.shared import search_of
from gritkeeper.domain.commands.encounter import EndFight, RenameFight, WriteNotes
from gritkeeper.domain.commands.log_only import WriteLogNote
from gritkeeper.domain.values import Refusal
from gritkeeper.storage.search import index
from tests.search.finding import EVERYTHING, find, places, scan, searchable_texts
from tests.table import grit_profile

# None of these starts like a word that the app writes.
WORDS = ("Zoë", "zorn", "Quay", "quagga", "Žuk", "Ёлка", "港口之战", "🐉")
QUERIES = ("z", "zoe", "qua", "QUAY zo", "zuk", "елк", "口之", "🐉", "港 q")


class RandomGm:
    def __init__(self, table, seed, folder):
        self.table, self.random, self.folder = table, Random(seed), folder
        self.backups = Backups.of(table.campaign.path, folder)

    @property
    def campaign(self):
        return self.table.campaign

    def text(self):
        return " ".join(self.random.sample(WORDS, 2))

    def one_of(self, items):
        if not items:
            raise Refusal("There is none.")
        return self.random.choice(list(items))

    def profile(self):
        return grit_profile(self.text(), side=self.one_of(("enemy", "party")), notes=self.one_of(WORDS))

    def key(self):
        return self.one_of([*self.campaign.statblocks.party, *self.campaign.statblocks.bestiary])

    def any_encounter(self):
        return self.campaign.get_encounter(self.one_of(self.campaign.encounter_summaries()))

    def correct(self):
        encounter = self.table.encounter
        number, note = self.one_of(encounter.log.entries(1)), WriteLogNote(text=self.text())
        correction = self.one_of([Correction(number, None), Correction(number, note, is_inserted=True)])
        encounter.correct(Replay(encounter, correction).run())

    def edit_statblock(self):
        key = self.key()
        edited = self.campaign.statblocks.get(key).with_profile(self.campaign.rulesets["grit"], self.profile())
        self.campaign.statblocks.write("edit", {key: edited})

    def back_up_or_restore(self):
        if backups := self.backups.latest_first():
            self.campaign.close()
            self.table.campaign = open_campaign(restore(backups[0], self.folder))
        else:
            self.backups.take(self.campaign.connection, "opening")

    def moves(self):
        table, campaign, text = self.table, self.campaign, self.text()
        journal = campaign.journal
        return {
            lambda: table.do(WriteLogNote(text=text)): 3,
            lambda: table.add(text): 2,
            lambda: table.hit(self.one_of(table.names), 3): 2,
            lambda: table.remove(self.one_of(table.names)): 1,
            table.begin: 2,
            lambda: table.do(EndFight()): 1,
            lambda: self.any_encounter().execute(RenameFight(name=text)): 1,
            lambda: self.any_encounter().execute(WriteNotes(notes=text)): 1,
            lambda: self.any_encounter().undo(): 3,
            lambda: self.any_encounter().redo(): 3,
            self.correct: 3,
            lambda: table.open_new_encounter(text): 1,
            lambda: campaign.delete_encounter(self.any_encounter().id): 1,
            lambda: campaign.reset_encounter(self.any_encounter().id): 1,
            lambda: table.add_statblocks(self.profile(), self.profile()): 2,
            lambda: table.add_from_statblock(self.one_of(table.bestiary)): 2,
            self.edit_statblock: 3,
            lambda: campaign.statblocks.write("delete", {self.key(): None}): 1,
            lambda: journal.rename(journal.tonight().id, text): 1,
            lambda: journal.write_notes(journal.tonight().id, text): 1,
            lambda: campaign.encounter_list.add_chapter(text, self.any_encounter().id): 1,
            campaign.history.undo: 4,
            campaign.history.redo: 3,
            self.back_up_or_restore: 0.5,
        }

    def move(self):
        moves = self.moves()
        with suppress(Refusal):
            self.random.choices(list(moves), list(moves.values()))[0]()


@pytest.mark.parametrize("seed", range(3))
def test_search_agrees_with_a_scan_after_any_history(table, tmp_path, monkeypatch, seed):
    monkeypatch.setattr(index, "_BATCH_SIZE", 150)  # so that a change often comes in the middle of a log
    gm, kinds_found = RandomGm(table, seed, tmp_path), set()
    for _ in range(60):
        gm.move()
        search, texts = search_of(gm.campaign), searchable_texts(gm.campaign)
        for _ in range(gm.random.choice((0, 2, 6, 12, 1000))):
            if not search.is_complete:
                search.catch_up(0)
        for query in gm.random.sample(QUERIES, 3):
            found, expected = places(search.find(query, EVERYTHING)), scan(texts, query)
            assert found == (expected if search.is_complete else [each for each in expected if each in found]), query
            kinds_found.update(kind for kind, _ in found)
    assert places(find(gm.campaign, "z", EVERYTHING)) == scan(texts, "z")
    assert len(kinds_found) >= 4


def test_a_reopened_campaign_is_searched_as_its_file_now_is(table, tmp_path):
    table.do(WriteLogNote(text="zorn"))
    table.campaign.save_copy(tmp_path / "other")
    with closing(open_campaign(tmp_path / "other")) as other:
        other.encounter.undo()
        other.encounter.execute(WriteLogNote(text="quagga"))
    assert len(find(table.campaign, "zorn")) == 1
    (tmp_path / "other").replace(table.campaign.path)  # as a sync tool does
    assert (len(find(table.campaign, "zorn")), find(table.campaign, "quagga")) == (1, [])  # the window has its version
    table.reopen()
    assert (find(table.campaign, "zorn"), len(find(table.campaign, "quagga"))) == ([], 1)
