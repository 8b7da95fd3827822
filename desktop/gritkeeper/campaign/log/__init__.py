"""An encounter's log, and the history of erosion that is worked out from it."""
