"""The request for an import, and its results. They are pickled, since a worker process may do the reading."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Literal, NamedTuple

from gritkeeper.domain.fight.records import JsonObject
from gritkeeper.domain.ruleset.campaign_rules import CampaignRules
from gritkeeper.exchange.parsing.imported_creature import Unread
from gritkeeper.exchange.parsing.read_result import Source
from gritkeeper.storage.values import StatblockRecord

IMPORT_SUFFIXES: tuple[str, ...] = (
    ".csv",
    ".tsv",
    ".txt",
    ".xlsx",
    ".xlsm",
    ".xls",
    ".ods",
    ".json",
    ".md",
    ".markdown",
)
IMPORT_SUFFIXES += (".xml", ".html", ".htm", ".yaml", ".yml", ".monster", ".db", ".jsonl")
# For a game of which the campaign has another version: keep the campaign's, replace it, or add the file's beside it.
GamePolicy = Literal["keep", "replace", "both"]


class ImportRequest(NamedTuple):
    sources: Sequence[Path | str | Source]  # files, folders, pasted text, or one record that has been mended
    ruleset: str  # the id of the ruleset to convert to
    rules: CampaignRules  # of the campaign that is imported into
    convert: bool = False  # also convert statblocks that are in another of Gritkeeper's rulesets
    column_meanings: Mapping[str, str] = {}  # that the GM has chosen for columns, by heading
    as_party: bool = False  # put everyone in the party, except for records that name their ruleset
    scale_portrait: Callable[[bytes], bytes] = bytes  # passed in because it needs Qt, which this package may not import
    games: Sequence[JsonObject] = ()  # checked definitions, which count as carried by every source
    game_policy: GamePolicy = "keep"
    encoding: str = ""  # of text files that are not Unicode, as Python names it. If it is empty, it is guessed


class ImportedRow(NamedTuple):
    """One record of a file: either the statblock that was made from it, or the reason why there is none."""

    location: str  # such as "monsters.csv, row 5"
    name: str
    record: StatblockRecord | None = None
    guesses: tuple[str, ...] = ()
    noted_fields: tuple[str, ...] = ()  # the labels of the fields that had no place but the notes
    damage_types: tuple[str, ...] = ()
    portrait: bytes = b""
    error: str = ""
    unread: tuple[Unread, ...] = ()
    source: Source = Source()
    understood: tuple[str, ...] = ()  # runs of the source's words. Only a request for one `Source` fills this in
    how_many: int = 1  # that join a fight, if the source has a count beside the name


class ColumnPreview(NamedTuple):
    """What a spreadsheet's column was taken to mean, and one of its cells, so that the GM can check it."""

    meaning: str
    sample: str


class ImportBatch(NamedTuple):
    progress: float  # of the whole import, from 0 to 1
    rows: Sequence[ImportedRow] = ()
    headings: Mapping[str, ColumnPreview] = {}
    refusal: str = ""  # why the whole import is refused
    games: Mapping[str, JsonObject] = {}  # the definitions that the rows so far need added or replaced, by id
    differing_games: Sequence[str] = ()  # the names of those that `game_policy` has applied to so far
    encodings: Mapping[str, str] = {}  # by the name of each file that is not Unicode; "" if it cannot be told
    carried_games: Sequence[JsonObject] = ()  # those that its rows were read under, which reading one again needs too
