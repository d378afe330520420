"""Reminders by e-mail and by calendar."""
