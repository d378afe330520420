"""Statistical methods, on tables that know nothing of a study."""
