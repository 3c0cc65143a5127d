"""Runs of tasks and routines: carrying them out, and the ledger."""
