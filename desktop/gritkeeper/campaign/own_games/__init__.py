"""The games that a campaign defines for itself: how one is added, changed or removed. Start at `library.py`."""
