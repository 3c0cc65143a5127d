"""Who may talk to Troth, in what role, and in which time zone."""
