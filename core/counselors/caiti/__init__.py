"""CaiTI: daily-functioning screening, with motivational interviewing and CBT."""
