"""Translators between a platform and Troth's own message types. They hold no rules."""
