"""Records when fights are played. A sitting is the part of one fight that was played on one game day.

A game day starts at 6 in the morning, local time, and goes on for as long as play does. It is stored when the sitting
starts, so a later change of time zone moves nothing. A sitting counts while its first entry is not undone.
"""

from datetime import date, datetime, timedelta

from sqlalchemy import Connection as Transaction

from gritkeeper.storage.values import Play

_DAY_STARTS = timedelta(hours=6)
_LONGEST_BREAK = 3 * 60 * 60  # in seconds. After a shorter break, it is the same game day whatever the hour.
SELECT_LATEST_DAY = "SELECT day FROM sitting WHERE last_played BETWEEN ? AND ? ORDER BY last_played DESC LIMIT 1"
_IS_LAST = "id = (SELECT max(id) FROM sitting WHERE encounter = ?)"
_EXTEND = (
    "UPDATE sitting SET last_entry = max(last_entry, ?), last_round = ?, finished = ?, "
    f"last_played = coalesce(?, last_played) WHERE {_IS_LAST} AND (last_played BETWEEN ? AND ? OR day = ?)"
)
_INSERT = (
    "INSERT INTO sitting (encounter, day, first_entry, last_entry, first_round, last_round, started, last_played, "
    "finished) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)"
)


def recent_times(now: int) -> tuple[int, int]:
    """Return the first and the last time from which play still counts as going on."""
    return now - _LONGEST_BREAK, now


def day_by_clock(now: int) -> date:
    return (datetime.fromtimestamp(now) - _DAY_STARTS).date()


def start_sitting(db: Transaction, encounter: int, entry: int, play: Play, now: int) -> None:
    day = db.exec_driver_sql(SELECT_LATEST_DAY, recent_times(now)).scalar() or day_by_clock(now).isoformat()
    rounds = play.round_before, play.round
    db.exec_driver_sql(_INSERT, (encounter, day, entry, entry, *rounds, now, now, play.has_ended))


def record_step(db: Transaction, encounter: int, entry: int, play: Play, now: int) -> None:
    """Add a new step of a fight that has begun to its last sitting, or start another if the fight has been resumed."""
    values = entry, play.round, play.has_ended, now if play.is_playing else None
    if db.exec_driver_sql(_EXTEND, (*values, encounter, *recent_times(now), day_by_clock(now).isoformat())).rowcount:
        return  # it is still the same game day
    query = f"SELECT last_entry, last_round, finished FROM sitting WHERE {_IS_LAST}"
    last = db.exec_driver_sql(query, (encounter,)).first()
    if last is None or (play.is_playing and _goes_further(entry, play, *last)):
        start_sitting(db, encounter, entry, play, now)
    elif play.has_ended:
        db.exec_driver_sql(f"UPDATE sitting SET finished = 1 WHERE {_IS_LAST}", (encounter,))


def _goes_further(entry: int, play: Play, last_entry: object, last_round: object, was_finished: bool) -> bool:
    """Return whether the step is new play. Otherwise it replaces steps that were undone in order to mend the fight."""
    if not isinstance(last_entry, int) or not isinstance(last_round, int):  # the row is damaged
        return True
    return play.round > last_round or (entry > last_entry and not was_finished)


def delete_undone_sittings(db: Transaction, encounter: int, done: int) -> None:
    db.exec_driver_sql("DELETE FROM sitting WHERE encounter = ? AND first_entry > ?", (encounter, done))
