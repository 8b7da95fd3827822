"""Plays fights at chosen times of day."""

from datetime import datetime

from gritkeeper.campaign.write_back import carry_over


class Calendar:
    """Sets the time that the campaign sees. Times are local, and in 2026."""

    def __init__(self, table, monkeypatch):
        self._table, self._monkeypatch = table, monkeypatch

    def go_to(self, when):
        now = datetime.fromisoformat(f"2026-{when}").timestamp()
        self._monkeypatch.setattr("time.time", lambda: now)

    def prepare(self, name):
        self._table.open_new_encounter(name)
        self._table.add("Hero", side="ally", hits=500)
        self._table.add("Rat", hits=500)
        return self._table.encounter.id

    def play(self, name, when, ends=True):
        self.go_to(when)
        id_ = self.prepare(name)
        self._table.begin()
        self._table.hit("Rat", 3)
        if ends:
            carry_over.end_fight(self._table.encounter)
        return id_

    def nights(self):
        """Return each night's month and day, and the names of its fights."""
        campaign = self._table.campaign
        names = {id_: summary.name for id_, summary in campaign.encounter_summaries().items()}
        return [(f"{night.date:%m-%d}", *map(names.get, night.encounters)) for night in campaign.journal.nights()]
