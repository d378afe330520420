"""A person's way through a study: their days, their next step, and what they can do at it."""
