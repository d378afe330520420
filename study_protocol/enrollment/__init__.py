"""Getting people into a study: links, recruiting, the cap, allocation and rewards."""
