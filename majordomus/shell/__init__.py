"""What a person's shell gets: the wrapper, its prompt, variables and direnv."""
