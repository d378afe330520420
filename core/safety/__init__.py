"""The safety layer, which is the same in every arm."""
