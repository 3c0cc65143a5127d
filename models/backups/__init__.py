"""Work on the whole database at once: making a backup, restoring one, and changing the keys.

It goes by the tables that are there, and not by the models, so it suits the data of any version and needs no telling of
a new table.
"""
