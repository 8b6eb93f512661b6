"""One board and one view of a matrix, for every contract."""
