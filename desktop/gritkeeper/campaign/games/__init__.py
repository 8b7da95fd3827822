"""The games that a campaign defines for itself: those that ship as data, and how one is added, changed or removed."""
