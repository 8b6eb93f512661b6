"""The one mutant engine: a relay in front of a real server process."""
