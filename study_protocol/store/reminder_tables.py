"""The reminder tables."""
