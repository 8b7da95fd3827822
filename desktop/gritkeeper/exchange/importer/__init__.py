"""The steps of an import: read the files, convert the creatures, and commit the statblocks."""
