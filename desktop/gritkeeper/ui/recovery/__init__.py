"""Backups, and what the window does when a file or the program goes wrong."""
