"""People's rights over their data, erasing it, and anonymizing it."""
