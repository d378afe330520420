"""Measurements of speed and quality. Each module is a command; docs/benchmarks.md has the results."""
