"""The terminal: a channel on a private socket, and the console that connects to it."""
