"""A participant's path through a study. The chat page, `talk` and `simulate` all walk it with these functions."""
