"""What an import is asked for, and what it gives back. All of it passes between processes."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from gritkeeper.domain.ruleset.campaign_rules import Rules
from gritkeeper.storage.rows import StatblockRecord

SUFFIXES = (".csv", ".tsv", ".txt", ".xlsx", ".xlsm", ".xls", ".ods", ".json", ".md", ".markdown")


class Request(NamedTuple):
    sources: Sequence[Path | str]  # files, folders, or pasted text
    ruleset: str
    rules: Rules
    convert: bool = False  # statblocks of our other rulesets too
    meanings: Mapping[str, str] = {}  # of columns, by heading, where the GM has chosen
    as_party: bool = False  # whatever side the source gives, unless it is one of our own
    scale_portrait: Callable[[bytes], bytes] = bytes  # it needs Qt, which this package may not import


class ImportedRow(NamedTuple):
    """A statblock, or why there is none."""

    where: str
    name: str
    filed: StatblockRecord | None = None
    guesses: tuple[str, ...] = ()
    noted: tuple[str, ...] = ()
    types: tuple[str, ...] = ()
    portrait: bytes = b""
    fault: str = ""


class Heading(NamedTuple):
    meaning: str
    sample: str


class Batch(NamedTuple):
    progress: float  # 0 to 1
    arrivals: Sequence[ImportedRow] = ()
    headings: Mapping[str, Heading] = {}
    refusal: str = ""  # of the whole import
