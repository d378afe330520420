"""Running and analysing a study. Knows no web framework."""
