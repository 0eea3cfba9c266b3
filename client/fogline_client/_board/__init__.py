"""The terminal board. It draws what the view describes and offers what the server's options list."""

from fogline_client._board._app import Board, play

__all__ = ["Board", "play"]
