"""The demo's start page, which leads to each role."""
