"""Viewing a fight as it was at an earlier log entry, and correcting its log."""
