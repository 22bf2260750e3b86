"""What sessions leave behind: handovers, decisions and questions."""
