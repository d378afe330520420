"""What the server and the pages share: the address, cookies, rate limits and markup."""
