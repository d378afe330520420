"""The recruitment tables."""
