"""One board and one matrix view, for every contract."""

from liarlab.board.live import Board as board
from liarlab.board.matrix import matrix_view

__all__ = ["board", "matrix_view"]
