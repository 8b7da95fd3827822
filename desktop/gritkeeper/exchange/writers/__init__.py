"""One writer for each export format. Each writes only as it is iterated, yielding its progress. Closing cancels it."""
