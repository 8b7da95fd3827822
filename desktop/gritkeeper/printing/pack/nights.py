"""Finds the nights whose recap and notes a pack may have."""

from collections.abc import Collection

from gritkeeper.campaign.journal.nights import Journal, Night


def night_to_recap(journal: Journal, packed_ids: Collection[int]) -> Night | None:
    """Return the last night that has a fight. Tonight is passed over while one of its fights is in the pack."""
    today = journal.today()
    played = (night for night in journal.nights() if night.encounters)
    return next((night for night in played if night.date < today or set(night.encounters).isdisjoint(packed_ids)), None)


def night_with_notes(journal: Journal) -> Night | None:
    """Return tonight if it has notes, or else the next night that has."""
    today = journal.today()
    coming = [night for night in journal.nights() if night.date >= today and night.notes.strip()]
    return min(coming, key=lambda night: night.date, default=None)
