"""What spans several subjects in time: hook events, closing sessions, pruning and forgetting."""
