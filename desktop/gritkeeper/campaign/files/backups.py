"""Takes, lists and thins a campaign's backups. `backups_to_keep` is the retention policy."""

import os
import stat
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING, Literal, NamedTuple
from uuid import uuid4

from gritkeeper.campaign.files.backup_folders import Owner, folders_for, orphaned_folders, owner_of, owners, write_owner
from gritkeeper.storage.error_messages import translate_errors
from gritkeeper.storage.identity import have_similar_start, read_campaign_id
from gritkeeper.storage.mirror import is_recoverable
from gritkeeper.storage.paths import append_suffix, is_folder, resolved, safe_glob
from gritkeeper.storage.sqlite_backup import Progress, ignore_progress

if TYPE_CHECKING:
    from gritkeeper.storage.connection import Connection

# A "redo" backup is taken before a change drops undone steps, and a "rescue" when the file is replaced while open.
Occasion = Literal["opening", "play", "closing", "import", "upgrade", "rescue", "crash", "redo"]
_ROOT_NAME, _SUFFIX, _TIME_FORMAT = "Backups", ".gritkeeper", "%Y-%m-%d %H.%M.%S"
_NEVER_THINNED = ("upgrade", "rescue")
_KEEP_LATEST, _KEEP_LATEST_REDO = 10, 5
# The last backup of each of 7 days, 5 weeks and 12 months is kept. Only periods that have a backup count, so a year
# away from the table thins nothing out.
_PERIODS: tuple[tuple[Callable[[datetime], object], int], ...] = (
    (lambda time: time.date(), 7),
    (lambda time: (time.isocalendar().year, time.isocalendar().week), 5),
    (lambda time: (time.year, time.month), 12),
)


class Backup(NamedTuple):
    number: int  # backups sort by this, since a clock may be wrong
    taken_at: datetime
    occasion: str
    path: Path


def backups_to_keep(latest_first: Sequence[Backup]) -> set[Backup]:
    kept = {*latest_first[:_KEEP_LATEST], *(backup for backup in latest_first if backup.occasion in _NEVER_THINNED)}
    kept.update([backup for backup in latest_first if backup.occasion == "redo"][:_KEEP_LATEST_REDO])
    for period_of, count in _PERIODS:
        last_in_period: dict[object, Backup] = {}
        for backup in latest_first:
            last_in_period.setdefault(period_of(backup.taken_at.astimezone()), backup)
        kept.update(list(last_in_period.values())[:count])
    return kept


def thin_backups(folder: Path) -> None:
    backups = sorted(_backups_in(folder), reverse=True)
    unwanted = set(backups) - backups_to_keep(backups)
    for path in (*(backup.path for backup in unwanted), *folder.glob("*.part")):  # a crash leaves a .part
        with suppress(OSError):  # it may be open in another program
            path.chmod(stat.S_IREAD | stat.S_IWRITE)  # Windows deletes no read-only file
            path.unlink()


@dataclass(frozen=True)
class Backups:
    """Gives access to all the backups of one campaign. They are in several folders if the campaign has moved."""

    folder: Path  # new backups go here
    campaign_path: Path | None = field(default=None, compare=False)
    campaign_id: str = field(default="", compare=False)

    @classmethod
    def of(cls, campaign_path: Path, data_folder: Path, campaign_id: str = "") -> "Backups":
        """Find a campaign's backups by its id, which is read from the file if need be, or else by its path."""
        campaign_id = campaign_id or read_campaign_id(campaign_path)
        folders = folders_for(data_folder / _ROOT_NAME, campaign_path, campaign_id)
        return cls(folders[0] if len(folders) == 1 else _last_used(folders), campaign_path, campaign_id)

    @classmethod
    def all_in(cls, data_folder: Path) -> list["Backups"]:
        """Return the backups of every campaign. Each campaign comes once, under the name that it last had."""
        folders = filter(is_folder, safe_glob(data_folder / _ROOT_NAME, "*"))
        listings = (cls(folder).latest_first() for folder in folders)
        return [cls(folder) for folder in sorted({backups[0].path.parent for backups in listings if backups})]

    @property
    def name(self) -> str:
        """Return the name of the campaign's file, which is the folder's name without its hash."""
        return self.folder.name.rpartition(" ")[0]

    @property
    def folders(self) -> list[Path]:
        """Return this folder, and those of the other paths that the campaign has had."""
        series = self._series()
        others = (folder for folder, owner in owners(self.folder.parent).items() if owner.series == series)
        return list(dict.fromkeys((self.folder, *others)))

    def _series(self) -> str:
        owner = owner_of(self.folder)
        if not owner and self.campaign_id and (orphans := orphaned_folders(self.folder.parent, self.campaign_id)):
            owner = owner_of(_last_used(orphans))
        return owner.series if owner else self.folder.name

    def likely_others(self) -> list["Backups"]:
        """Return the other sets of backups that may be of the same campaign, the likeliest first.

        They have its id. If its file has none, they are those with similar first pages, and then those with its name.
        """
        own_folders, root, path = self.folders, self.folder.parent, self.campaign_path
        others = [other for other in self.all_in(root.parent) if other.folder not in own_folders]
        others.sort(key=lambda other: other.latest_first()[0].taken_at, reverse=True)
        if self.campaign_id:
            ids = {folder: owner.campaign_id for folder, owner in owners(root).items()}
            return [other for other in others if ids.get(other.folder) == self.campaign_id]
        similar = [other for other in others if path and have_similar_start(path, other.latest_first()[0].path)]
        return list(dict.fromkeys((*similar, *(other for other in others if other.name == self.name))))

    def latest_first(self) -> list[Backup]:
        return sorted((backup for folder in self.folders for backup in _backups_in(folder)), reverse=True)

    def take(self, source: "Connection", occasion: Occasion, progress: Progress = ignore_progress) -> None:
        """Make and verify a backup, and then thin the older ones. A routine one is skipped if the latest is current."""
        self._create_folder()
        if occasion not in (*_NEVER_THINNED, "redo") and self._is_up_to_date(source):
            return
        with translate_errors("make a backup in", self.folder):
            path, modified = self._next_path(occasion, datetime.now(UTC)), source.last_changed
            source.copy_to(path, progress, verify=True)
            os.utime(path, ns=(modified, modified))  # for `_is_up_to_date`
            path.chmod(stat.S_IREAD)  # so that nobody plays in it
            # Only this folder is thinned: a campaign on a disk that is unplugged only seems to have moved.
            thin_backups(self.folder)

    def new_mirror_path(self) -> Path:
        self._create_folder()
        return self.folder / f"{uuid4().hex}.mirror"

    def recover_mirrors(self, progress: Progress = ignore_progress) -> None:
        """Make a backup of each mirror that a crash has left."""
        for mirror in [path for folder in self.folders for path in safe_glob(folder, "*.mirror")]:
            with suppress(OSError):  # it is tried again at the next opening
                modified = datetime.fromtimestamp(mirror.stat().st_mtime, UTC)
                can_recover = is_recoverable(mirror, progress)
                if can_recover is None:  # it is in use
                    continue
                if can_recover:
                    self._create_folder()
                    mirror.replace(self._next_path("crash", modified)).chmod(stat.S_IREAD)
                else:
                    mirror.unlink()
                append_suffix(mirror, "-journal").unlink(missing_ok=True)

    def _create_folder(self) -> None:
        with translate_errors("make a backup in", self.folder):
            self.folder.mkdir(parents=True, exist_ok=True)
            if self.campaign_path and self.campaign_id and not owner_of(self.folder):
                write_owner(self.folder, Owner(str(resolved(self.campaign_path)), self.campaign_id, self._series()))

    def _is_up_to_date(self, source: "Connection") -> bool:
        """Return whether the latest backup has the campaign's size and modification time."""
        assert source.path is not None
        with suppress(OSError):
            if backups := self.latest_first():
                latest = backups[0].path.stat()
                return (latest.st_mtime_ns, latest.st_size) == (source.last_changed, source.path.stat().st_size)
        return False

    def _next_path(self, occasion: Occasion, time: datetime) -> Path:
        number = 1 + max((backup.number for backup in self.latest_first()), default=0)
        return self.folder / f"{number:04} {time:{_TIME_FORMAT}} UTC {occasion}{_SUFFIX}"


def _backups_in(folder: Path) -> Iterator[Backup]:
    for path in safe_glob(folder, f"* UTC *{_SUFFIX}"):
        number, _, rest = path.stem.partition(" ")
        time, _, occasion = rest.partition(" UTC ")
        with suppress(ValueError):
            yield Backup(int(number), datetime.strptime(time, _TIME_FORMAT).replace(tzinfo=UTC), occasion, path)


def _last_used(folders: Iterable[Path]) -> Path:
    """Return the folder whose series has the latest backup, or else the first."""
    return max(folders, key=lambda folder: [backup.taken_at for backup in Backups(folder).latest_first()[:1]])
