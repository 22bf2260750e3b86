"""One search over sessions, tasks, handovers, decisions and questions."""
