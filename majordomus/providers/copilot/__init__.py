"""GitHub Copilot: its CLI, and Copilot in VS Code."""
