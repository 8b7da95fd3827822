"""`gritkeeper import` and `gritkeeper export`."""

import sys
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

from gritkeeper.campaign.campaign import Campaign
from gritkeeper.campaign.default_rules import completed
from gritkeeper.campaign.files.backups import Backups
from gritkeeper.campaign.files.open import open_campaign, read_campaign, save_as, unsaved_campaign
from gritkeeper.campaign.files.user_folders import data_folder
from gritkeeper.domain.values import MAX_NAME_LENGTH, Refusal
from gritkeeper.exchange.importer.commit import ImportCommit, Namesakes
from gritkeeper.exchange.importer.messages import ImportedRow, Request
from gritkeeper.exchange.importer.read_files import intake
from gritkeeper.exchange.writers.document import pieces
from gritkeeper.printing.portraits import scaled_portrait
from gritkeeper.storage.errors import StorageError
from gritkeeper.storage.paths import is_missing


def _opened(path: Path, ruleset: str | None) -> Campaign:
    """A new one stays in memory until something has come into it."""
    if not is_missing(path):
        return open_campaign(path)
    return unsaved_campaign(path.stem[:MAX_NAME_LENGTH], rules=completed({"ruleset": ruleset} if ruleset else {}))


def _back_up(campaign: Campaign, path: Path) -> None:
    """An import can be undone, so it goes on without one."""
    try:
        Backups.of(path, data_folder()).take(campaign.connection, "import")
    except StorageError as error:
        print(f"No backup was made. {error}", file=sys.stderr)


def import_files(files: Sequence[Path], path: Path, ruleset: str | None, namesakes: Namesakes, convert: bool) -> int:
    try:
        with closing(_opened(path, ruleset)) as campaign:
            arrivals: list[ImportedRow] = []
            rules = campaign.rules
            for batch in intake(
                Request(files, ruleset or rules.ruleset, rules, convert, scale_portrait=scaled_portrait)
            ):
                if batch.refusal:
                    raise Refusal(batch.refusal)
                arrivals += batch.arrivals
            admission = ImportCommit(campaign, arrivals)
            report, anything = admission.report(namesakes), bool(admission.coming(namesakes))
            if anything and campaign.path:
                _back_up(campaign, path)
            if anything:
                campaign.history.amend(admission.amending(namesakes))
            if anything and campaign.path is None:
                save_as(path, campaign)
    except (Refusal, StorageError) as error:
        report, anything = [str(error), "Nothing was imported."], False
    print(*report, sep="\n", file=sys.stderr)
    return 0 if anything else 2


def export(path: Path) -> int:
    try:
        with closing(read_campaign(path)) as campaign:
            keys = sorted((*campaign.statblocks.bestiary, *campaign.statblocks.party))
            text = list(pieces(campaign, keys))
    except StorageError as error:
        print(error, file=sys.stderr)
        return 2
    sys.stdout.writelines(text)
    sys.stderr.writelines(f"{flaw}\n" for flaw in campaign.flaws.found)
    return 0
