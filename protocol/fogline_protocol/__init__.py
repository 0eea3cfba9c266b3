"""Fogline's wire: messages, codec, links, limits and error codes."""
