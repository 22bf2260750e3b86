"""Sessions, briefings, handovers, tasks and overlap."""
