"""Fogline's server: battles, their store, and the host's commands."""
