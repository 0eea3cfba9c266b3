"""A view as text. Colour only ever repeats what the characters already say."""

from fogline_client._drawing._chart import Chart, Counter
from fogline_client._drawing._page import draw_map, draw_report, draw_view, show

__all__ = ["Chart", "Counter", "draw_map", "draw_report", "draw_view", "show"]
