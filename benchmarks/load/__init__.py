"""The real server under load, driven over the page's own route: python -m benchmarks.load --help."""
