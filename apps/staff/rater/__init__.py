"""The parts of the review pages, for raters and for the experimenter."""
