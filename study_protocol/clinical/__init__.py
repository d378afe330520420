"""What the clinician reads and does: episodes, case notes, corrections and drafts."""
