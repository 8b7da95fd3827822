"""`gritkeeper import` and `gritkeeper export` move statblocks into and out of a campaign."""

import sys
from collections.abc import Mapping, Sequence
from contextlib import closing
from pathlib import Path

from gritkeeper.campaign.campaign import Campaign
from gritkeeper.campaign.default_rules import rules_with_defaults
from gritkeeper.campaign.files.backups import Backups
from gritkeeper.campaign.files.open import open_campaign, read_campaign, save_as, unsaved_campaign
from gritkeeper.campaign.files.user_folders import data_folder
from gritkeeper.cli.ruleset_option import choose_ruleset
from gritkeeper.domain.values import MAX_NAME_LENGTH, Refusal
from gritkeeper.exchange.importer.commit import DuplicatePolicy, ImportCommit
from gritkeeper.exchange.importer.encoding_report import describe_encodings
from gritkeeper.exchange.importer.messages import GamePolicy, ImportRequest
from gritkeeper.exchange.importer.read_files import read_sources
from gritkeeper.exchange.writers.json_file import json_pieces
from gritkeeper.printing.portraits import scaled_portrait
from gritkeeper.storage.errors import StorageError
from gritkeeper.storage.paths import is_missing


def _open_or_create(path: Path, ruleset: str | None) -> Campaign:
    """Open the campaign, or make one in memory, so that an import that fails leaves no file behind."""
    if not is_missing(path):
        return open_campaign(path)
    id_, games = choose_ruleset(ruleset, rules_with_defaults({}))
    rules = rules_with_defaults({"ruleset": id_, "games": {game["id"]: game for game in games}})
    return unsaved_campaign(path.stem[:MAX_NAME_LENGTH], rules=rules)


def _back_up(campaign: Campaign, path: Path) -> None:
    try:
        Backups.of(path, data_folder()).take(campaign.connection, "import")
    except StorageError as error:  # an import can be undone, so it goes on without a backup
        print(f"No backup was made. {error}", file=sys.stderr)


def _encoding_lines(encodings: Mapping[str, str], chosen: str) -> list[str]:
    advice = "To choose another encoding, add --encoding and its name, such as cp1250, cp1251, cp1252 or shift_jis."
    return [*describe_encodings(encodings, bool(chosen)), advice] if encodings else []


def import_files(
    files: Sequence[Path],
    path: Path,
    ruleset: str | None,
    policy: DuplicatePolicy,
    convert: bool,
    game_policy: GamePolicy,
    encoding: str,
) -> int:
    try:
        with closing(_open_or_create(path, ruleset)) as campaign:
            rules, commit = campaign.games.sound_rules, ImportCommit(campaign)
            id_, games = choose_ruleset(ruleset, rules)
            request = ImportRequest(files, id_, rules, convert, scale_portrait=scaled_portrait, games=games)
            for batch in read_sources(request._replace(game_policy=game_policy, encoding=encoding)):
                if batch.refusal:
                    raise Refusal(batch.refusal)
                commit.add(batch.rows)
                commit.note_batch(batch)
            report, imports_any = commit.report(policy), bool(commit.to_import(policy).rows)
            report[-1:-1] = _encoding_lines(commit.encodings, encoding)
            if imports_any:
                if campaign.path:
                    _back_up(campaign, path)
                edit = commit.build_edit(policy)
                if change := commit.game_change(policy):
                    edit = change.run().joined_with(edit)
                    report[:0] = [f"{title}: {effect.text}" for title, effects in change.sections for effect in effects]
                campaign.history.apply_edit(edit)
                if campaign.path is None:
                    save_as(path, campaign)
    except (Refusal, StorageError) as error:
        report, imports_any = [str(error), "Nothing was imported."], False
    print(*report, sep="\n", file=sys.stderr)
    return 0 if imports_any else 2


def export(path: Path) -> int:
    try:
        with closing(read_campaign(path)) as campaign:
            keys = sorted((*campaign.statblocks.bestiary, *campaign.statblocks.party))
            document = list(json_pieces(campaign, keys))  # all of it first, so that an error leaves no partial output
    except StorageError as error:
        print(error, file=sys.stderr)
        return 2
    sys.stdout.writelines(document)
    sys.stderr.writelines(f"{problem}\n" for problem in campaign.damaged_records.messages)
    return 0
