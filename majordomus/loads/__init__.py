"""What each agent really loads, from the files and its own settings. Agents read each other's files too."""
