"""Runs long work without freezing the window.

Use `ProcessTask` for computing in Python, and `ThreadTask` for waiting on SQLite or on a file. `run_with_progress` is
the one progress dialog. It shows a thread's progress, and runs work in steps that must stay on the window's thread.
"""
