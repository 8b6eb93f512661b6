"""The work behind each `liarlab` command. Printing is for the views."""
