"""May this be copied, overwritten or deleted? Whatever git cannot answer is refused."""
