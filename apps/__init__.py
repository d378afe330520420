"""What people touch: the participant, rater and staff pages, and the command line."""
