"""A campaign's backups: taking, listing and thinning them."""

import os
import stat
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING, Literal, NamedTuple
from uuid import uuid4

from gritkeeper.campaign.files.backup_folders import Owner, folders_for, owner_of, owners, series_left_by, write_owner
from gritkeeper.storage.error_messages import explained
from gritkeeper.storage.identity import campaign_id_in, starts_alike
from gritkeeper.storage.mirror import is_sound_leftover
from gritkeeper.storage.paths import is_folder, matching, resolved
from gritkeeper.storage.sqlite_backup import beside

if TYPE_CHECKING:
    from gritkeeper.storage.connection import Connection
    from gritkeeper.storage.sqlite_backup import Progress

Occasion = Literal["opening", "play", "closing", "import", "upgrade", "rescue", "crash", "redo"]

_FOLDER, _SUFFIX, _STAMP = "Backups", ".gritkeeper", "%Y-%m-%d %H.%M.%S"
_LATEST, _LATEST_REDO = 10, 5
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
    kept.update([each for each in backups if each.occasion == "redo"][:_LATEST_REDO])
    for period_of, count in _PERIODS:
        lasts: dict[object, Backup] = {}
        for backup in backups:
            lasts.setdefault(period_of(backup.taken.astimezone()), backup)
        kept.update(list(lasts.values())[:count])
    return kept


@dataclass(frozen=True)
class Backups:
    folder: Path  # new ones go here
    campaign: Path | None = field(default=None, compare=False)
    campaign_id: str = field(default="", compare=False)

    @classmethod
    def of(cls, campaign: Path, data_folder: Path, campaign_id: str = "") -> "Backups":
        """The id is read from the file if it is not given. A file that has none is known by its path."""
        campaign_id = campaign_id or campaign_id_in(campaign)
        folders = folders_for(data_folder / _FOLDER, campaign, campaign_id)
        return cls(folders[0] if len(folders) == 1 else _last_used(folders), campaign, campaign_id)

    @classmethod
    def all_in(cls, data_folder: Path) -> list["Backups"]:
        """Each campaign comes once, under the name that it last had."""
        listings = (cls(folder).listed() for folder in matching(data_folder / _FOLDER, "*") if is_folder(folder))
        return [cls(folder) for folder in sorted({listed[0].path.parent for listed in listings if listed})]

    @property
    def name(self) -> str:
        """Of the campaign's file."""
        return self.folder.name.rpartition(" ")[0]

    @property
    def folders(self) -> list[Path]:
        """Its own, and those of the other paths that the campaign has had."""
        series = self._series()
        others = (folder for folder, owner in owners(self.folder.parent).items() if owner.series == series)
        return list(dict.fromkeys((self.folder, *others)))

    def _series(self) -> str:
        owner = owner_of(self.folder)
        if not owner and self.campaign_id and (left := series_left_by(self.folder.parent, self.campaign_id)):
            owner = owner_of(_last_used(left))
        return owner.series if owner else self.folder.name

    def likely_others(self) -> list["Backups"]:
        """Return those that may be of the same campaign, the likeliest first.

        They have its id. If its file has none, they start as it does, or else have its name.
        """
        own = self.folders
        others = [each for each in self.all_in(self.folder.parent.parent) if each.folder not in own]
        others.sort(key=lambda each: each.listed()[0].taken, reverse=True)
        if self.campaign_id:
            ids = {folder: owner.campaign_id for folder, owner in owners(self.folder.parent).items()}
            return [each for each in others if ids.get(each.folder) == self.campaign_id]
        alike = [each for each in others if self.campaign and starts_alike(self.campaign, each.listed()[0].path)]
        return list(dict.fromkeys((*alike, *(each for each in others if each.name == self.name))))

    def listed(self) -> list[Backup]:
        """The latest comes first."""
        return sorted((backup for folder in self.folders for backup in _backups_in(folder)), reverse=True)

    def claim(self) -> None:
        """Make the folder, and note whose it is."""
        with explained("make a backup in", self.folder):
            self.folder.mkdir(parents=True, exist_ok=True)
            if self.campaign and self.campaign_id and not owner_of(self.folder):
                write_owner(self.folder, Owner(str(resolved(self.campaign)), self.campaign_id, self._series()))

    def hold(self, source: "Connection") -> bool:
        """Whether the latest is of the campaign as it is. A backup is given the time that it was last changed."""
        assert source.path is not None
        with suppress(OSError):
            for latest in self.listed()[:1]:
                ours = latest.path.stat()
                return (ours.st_mtime_ns, ours.st_size) == (source.last_changed, source.path.stat().st_size)
        return False

    def take(self, source: "Connection", occasion: Occasion, progress: "Progress" = lambda share: None) -> None:
        """It is verified before it is listed, and only then are older ones thinned out."""
        self.claim()
        if occasion not in (*_NEVER_THINNED, "redo") and self.hold(source):
            return
        with explained("make a backup in", self.folder):
            path, changed = self._next_path(occasion, datetime.now(UTC)), source.last_changed
            source.copy_to(path, progress, verified=True)
            os.utime(path, ns=(changed, changed))
            path.chmod(stat.S_IREAD)  # so that nobody plays in it
            # Those of another path stay: a campaign on a disk that is unplugged only seems to have left it.
            listed = sorted(_backups_in(self.folder), reverse=True)
            for stale in (*(each.path for each in set(listed) - spared(listed)), *self.folder.glob("*.part")):
                with suppress(OSError):  # it may be open in another program
                    stale.chmod(stat.S_IREAD | stat.S_IWRITE)  # or Windows would keep it
                    stale.unlink()

    def new_mirror_path(self) -> Path:
        self.claim()
        return self.folder / f"{uuid4().hex}.mirror"

    def recover_mirrors(self, progress: "Progress" = lambda share: None) -> None:
        """Make a backup of each mirror that a crash has left."""
        for mirror in [path for folder in self.folders for path in matching(folder, "*.mirror")]:
            with suppress(OSError):  # it is tried again at the next opening
                written = datetime.fromtimestamp(mirror.stat().st_mtime, UTC)
                if (is_sound := is_sound_leftover(mirror, progress)) is None:
                    continue
                if is_sound:
                    self.claim()
                    mirror.replace(self._next_path("crash", written)).chmod(stat.S_IREAD)
                else:
                    mirror.unlink()
                beside(mirror, "-journal").unlink(missing_ok=True)

    def _next_path(self, occasion: Occasion, taken: datetime) -> Path:
        number = 1 + max((each.number for each in self.listed()), default=0)
        return self.folder / f"{number:04} {taken:{_STAMP}} UTC {occasion}{_SUFFIX}"


def _backups_in(folder: Path) -> Iterator[Backup]:
    for path in matching(folder, f"* UTC *{_SUFFIX}"):
        number, _, rest = path.stem.partition(" ")
        stamp, _, occasion = rest.partition(" UTC ")
        with suppress(ValueError):
            yield Backup(int(number), datetime.strptime(stamp, _STAMP).replace(tzinfo=UTC), occasion, path)


def _last_used(folders: Iterable[Path]) -> Path:
    """Return the folder whose series has the latest backup, or else the first."""
    return max(folders, key=lambda folder: [backup.taken for backup in Backups(folder).listed()[:1]])
