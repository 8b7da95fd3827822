"""A campaign's backups. They are found by its file's path, since a damaged file cannot say which it is."""

import os
import stat
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from datetime import UTC, datetime
from hashlib import sha256
from pathlib import Path
from typing import TYPE_CHECKING, Literal, NamedTuple

from gritkeeper.storage.causes import explained
from gritkeeper.storage.paths import matching, resolved

if TYPE_CHECKING:
    from gritkeeper.storage.connection import Connection
    from gritkeeper.storage.copying import Progress

Occasion = Literal["opening", "play", "closing", "import", "upgrade", "rescue"]

_FOLDER, _SUFFIX, _STAMP = "Backups", ".gritkeeper", "%Y-%m-%d %H.%M.%S"
_LATEST = 10
# The last of each of so many days, weeks and months that have any: a year away from the table thins nothing out.
_PERIODS: tuple[tuple[Callable[[datetime], object], int], ...] = (
    (lambda taken: taken.date(), 7),
    (lambda taken: taken.isocalendar()[:2], 5),
    (lambda taken: (taken.year, taken.month), 12),
)
_NEVER_THINNED = ("upgrade", "rescue")


class Backup(NamedTuple):
    number: int  # they go by this, since a clock may be wrong
    taken: datetime
    occasion: str
    path: Path


def spared(backups: Sequence[Backup]) -> set[Backup]:
    """Given the latest first."""
    kept = {*backups[:_LATEST], *(each for each in backups if each.occasion in _NEVER_THINNED)}
    for period_of, count in _PERIODS:
        lasts: dict[object, Backup] = {}
        for backup in backups:
            lasts.setdefault(period_of(backup.taken.astimezone()), backup)
        kept.update(list(lasts.values())[:count])
    return kept


class Backups(NamedTuple):
    folder: Path

    @classmethod
    def of(cls, campaign: Path, data_folder: Path) -> "Backups":
        mark = sha256(os.fsencode(os.path.normcase(resolved(campaign)))).hexdigest()[:8]
        return cls(data_folder / _FOLDER / f"{campaign.stem[:55]} {mark}")

    @classmethod
    def all_in(cls, data_folder: Path) -> list["Backups"]:
        return [each for each in map(cls, matching(data_folder / _FOLDER, "*")) if each.listed()]

    @property
    def name(self) -> str:
        """Of the campaign's file."""
        return self.folder.name.rpartition(" ")[0]

    def listed(self) -> list[Backup]:
        """The latest comes first."""
        return sorted(self._each(), reverse=True)

    def _each(self) -> Iterator[Backup]:
        for path in matching(self.folder, f"* UTC *{_SUFFIX}"):
            number, _, rest = path.stem.partition(" ")
            stamp, _, occasion = rest.partition(" UTC ")
            with suppress(ValueError):
                yield Backup(int(number), datetime.strptime(stamp, _STAMP).replace(tzinfo=UTC), occasion, path)

    def hold(self, campaign: Path) -> bool:
        """Whether the latest is of the file as it is. A backup is given the time that its file was last changed."""
        with suppress(OSError):
            for latest in self.listed()[:1]:
                ours, theirs = latest.path.stat(), campaign.stat()
                return (ours.st_mtime_ns, ours.st_size) == (theirs.st_mtime_ns, theirs.st_size)
        return False

    def take(self, source: "Connection", occasion: Occasion, progress: "Progress" = lambda share: None) -> None:
        """It is verified before it is listed, and only then are older ones thinned out."""
        assert source.path is not None
        if occasion not in _NEVER_THINNED and self.hold(source.path):
            return
        with explained("make a backup in", self.folder):
            self.folder.mkdir(parents=True, exist_ok=True)
            number, changed = 1 + max((each.number for each in self.listed()), default=0), source.last_changed
            path = self.folder / f"{number:04} {datetime.now(UTC):{_STAMP}} UTC {occasion}{_SUFFIX}"
            source.copy_to(path, progress, verified=True)
            os.utime(path, ns=(changed, changed))
            path.chmod(stat.S_IREAD)  # so that nobody plays in it
            listed = self.listed()
            for stale in (*(each.path for each in set(listed) - spared(listed)), *self.folder.glob("*.part")):
                with suppress(OSError):  # it may be open in another program
                    stale.chmod(stat.S_IREAD | stat.S_IWRITE)  # or Windows would keep it
                    stale.unlink()
