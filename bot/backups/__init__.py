"""`troth backup`, `troth restore` and `troth rotate-key`."""
