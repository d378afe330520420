"""Getting people into a study: links, recruiting, passphrases, the cap and allocation."""
