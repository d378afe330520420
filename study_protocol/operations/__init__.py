"""Keeping a study running: readiness, amendments, backups, imports and the scheduler."""
