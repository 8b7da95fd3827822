"""One writer for each export format. Each is a generator that yields its progress, and closing it cancels it."""
