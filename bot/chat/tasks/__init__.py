"""Reminders and agents' tasks in chat."""
