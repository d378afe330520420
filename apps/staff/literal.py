"""Text for Streamlit's labels, which are read as Markdown."""

import re


def literal(text: str) -> str:
    """Escaped, so that it shows as written and fetches no image."""
    return re.sub(r"[!-/:-@\[-`{-~]", r"\\\g<0>", text)
