"""Turns that go to a model: in conversation, and unattended."""
