"""Metrics and exports."""
