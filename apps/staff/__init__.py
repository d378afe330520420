"""The staff's pages, by role."""
