"""Actions that the GM has picked up or typed but not yet applied. This package has no Qt.

1. `ActionBuilder` rolls the dice and makes a `PendingAction`. A dragged chip calls it, and so does `entry_parser.py`.
2. Once it is dropped or entered, the window asks for whatever each target's `Plan` needs, and records the answers.
3. Its `to_command` gives the command, which the scene previews or executes. `volley.py` deals a volley hit by hit.

`log_entry.py` has the entries with no target, and `offers.py` the follow-ups and reminders that wait for the GM.
"""
