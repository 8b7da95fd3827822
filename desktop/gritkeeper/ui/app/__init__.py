"""Starts the application, and connects the window to the campaign and to every feature."""
