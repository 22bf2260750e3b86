"""What a repository remembers, in `<git common dir>/majordomus/`."""
