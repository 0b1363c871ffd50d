"""From an analysis to sentences: `plan` chooses what to say, `phrases.toml` how to say it."""
