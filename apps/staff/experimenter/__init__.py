"""The pages of the experimenter’s console."""
