"""The clinician’s pages beside the safety queue."""
