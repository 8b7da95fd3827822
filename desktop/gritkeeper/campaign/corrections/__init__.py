"""Changes a past log entry, and replays the entries after it."""
