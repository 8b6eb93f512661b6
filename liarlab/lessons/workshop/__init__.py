"""What lessons 1 to 4 need of their own: pytest in a cell, and a test file to take home."""
