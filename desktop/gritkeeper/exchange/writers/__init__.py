"""One writer for each format that is exported. Each yields as it goes, and can be left unfinished."""
