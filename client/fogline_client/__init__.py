"""Fogline's clients: the library, the players' commands and the boards."""
