"""Views for the notebook and the terminal. A view never judges."""
