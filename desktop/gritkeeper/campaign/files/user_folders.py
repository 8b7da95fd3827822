"""Where the user's own files go."""

from pathlib import Path

import platformdirs

_OURS = platformdirs.PlatformDirs("Gritkeeper", appauthor=False)


def data_folder() -> Path:
    return _OURS.user_data_path


def settings_folder() -> Path:
    return _OURS.user_config_path
