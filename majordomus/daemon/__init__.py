"""Finding, starting, stopping and calling the repository's one server."""
