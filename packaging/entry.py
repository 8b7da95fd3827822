"""Where the frozen app starts."""

import os
import sys
from multiprocessing import freeze_support

if __name__ == "__main__":
    # A windowed program on Windows has no standard streams.
    sys.stdout = sys.stdout or open(os.devnull, "w", encoding="utf-8")  # noqa: PTH123, SIM115
    sys.stderr = sys.stderr or sys.stdout
    if sys.platform != "darwin":
        os.environ.pop("QT_PLUGIN_PATH", None)  # another Qt's plugins would not load
    freeze_support()
    from gritkeeper.cli.main import main

    sys.exit(main())
