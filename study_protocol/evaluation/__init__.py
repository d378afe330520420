"""Trying a protocol's arms on simulated clients, before they meet people."""
