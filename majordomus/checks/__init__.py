"""Judging the work of a task, for `check` and `finish`."""
