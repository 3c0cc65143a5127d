"""The program: command line, settings, wiring, and the chat face."""
