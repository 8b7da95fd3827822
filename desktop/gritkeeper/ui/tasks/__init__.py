"""Runs long work without freezing the window.

Use `ProcessTask` for computing in Python, and `ThreadTask` for waiting on SQLite or on a file. `progress.py` has the
one progress dialog. It shows a thread's progress, work in steps on the window's thread, and the campaign's long work.
`imports.py` keeps the window painting while a screen or a dialog is first imported.
"""
