"""Running the repository's commands, and the evidence that they leave."""
