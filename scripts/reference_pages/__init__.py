"""A module for each generated page of the manual, and what they share."""
