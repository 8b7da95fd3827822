"""`gritkeeper check` looks for damage in a campaign file, or for mistakes in a game's file."""

import os
import sys
from contextlib import closing
from pathlib import Path

from gritkeeper.campaign.files.integrity import find_damage
from gritkeeper.domain.names import join_names, pluralize
from gritkeeper.rulesets import built_in_rulesets
from gritkeeper.storage.campaign_file import CampaignFile
from gritkeeper.storage.errors import DamagedFileError, StorageError
from gritkeeper.storage.paths import is_file


def _check_game(path: Path) -> int:
    from gritkeeper.definitions.reading import GameError, read_game_file

    try:
        game = read_game_file(path)
    except GameError as error:
        print(f"{path}: {error}", file=sys.stderr)
        if more := error.problems[1:]:
            print(f"It has {pluralize(len(more), 'more mistake')} after that.", file=sys.stderr)
        return 1 if is_file(path) and os.access(path, os.R_OK) else 2
    if game.id in built_in_rulesets():
        print(f"{path}: The key id is “{game.id}”, which is a built-in game's. Choose another.", file=sys.stderr)
        return 1
    counts = (
        pluralize(len(parts), noun)
        for parts, noun in ((game.stats, "stat"), (game.layers, "layer"), (game.rules, "rule"))
    )
    print(f"{path} is sound: {game.title} ({game.id}), with {join_names(list(counts))}.")
    return 0


def check(path: Path) -> int:
    if path.suffix.lower() == ".toml":
        return _check_game(path)
    try:
        file = CampaignFile.open(path)
        with closing(file.connection):
            problems = find_damage(file)
    except DamagedFileError as error:
        problems = [str(error)]
    except StorageError as error:
        print(error, file=sys.stderr)
        return 2
    if problems:
        print(*problems, f"{path} is not sound.", sep="\n", file=sys.stderr)
        return 1
    print(f"{path} is sound.")
    return 0
