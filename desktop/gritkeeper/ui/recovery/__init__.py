"""Takes and restores backups, and tells the GM what they can do when a file or the program goes wrong."""
