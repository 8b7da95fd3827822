"""Where the user's own files go."""

from pathlib import Path

import platformdirs

_APP_DIRS = platformdirs.PlatformDirs("Gritkeeper", appauthor=False)


def data_folder() -> Path:
    return _APP_DIRS.user_data_path


def settings_folder() -> Path:
    return _APP_DIRS.user_config_path
