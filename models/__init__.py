"""The tables, and the encrypted file that holds them."""
