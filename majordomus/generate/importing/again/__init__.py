"""Taking back into the layer what somebody has changed in the files that come from it."""
