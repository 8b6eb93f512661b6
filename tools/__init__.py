"""For maintainers. Not part of the installed package."""
