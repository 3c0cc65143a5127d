"""Markdown as plain text with styled spans, in parts of a size that a platform takes."""

from channels.markup.rendering import render
from channels.markup.splitting import split, utf16_length
from channels.markup.styled import Kind, Span, Styled

__all__ = ["Kind", "Span", "Styled", "render", "split", "utf16_length"]
