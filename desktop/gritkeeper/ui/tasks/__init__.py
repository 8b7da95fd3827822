"""Runs long work without freezing the window."""
