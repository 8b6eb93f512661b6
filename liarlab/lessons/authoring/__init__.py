"""For whoever writes a lesson: build its notebooks, and put its judges on trial."""
