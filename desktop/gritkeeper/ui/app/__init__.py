"""Starts the application and puts it together. This is the only folder that knows every feature."""
