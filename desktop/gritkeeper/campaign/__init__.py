"""The one route for every change. No Qt."""
