"""Measurements of speed and quality. Each command has its method in its docstring, and the rest also serve tests."""
