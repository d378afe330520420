"""One port for every page: sign-in, the gate, health and logs."""
