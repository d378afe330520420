"""The real server under load, driven over Gradio's own protocol: python -m benchmarks.load --help."""
