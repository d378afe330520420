"""The export: its tables, their codebook, and the files that they are written to."""
