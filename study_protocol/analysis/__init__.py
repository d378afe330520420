"""A study's results: blinding, monitoring, the export, the statistics and the report."""
