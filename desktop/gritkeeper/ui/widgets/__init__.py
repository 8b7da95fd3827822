"""General widgets, painting helpers and the theme. They know no feature."""
