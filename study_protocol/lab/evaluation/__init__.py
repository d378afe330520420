"""Trying a protocol's arms on simulated clients and on posts, before they meet people."""
