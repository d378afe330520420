"""The parts of the participant's pages: text, templates, style and script."""
