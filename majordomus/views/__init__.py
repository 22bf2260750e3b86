"""All wording, for people, models and scripts."""
