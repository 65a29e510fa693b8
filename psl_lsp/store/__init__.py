"""The user's decisions and saved runs, in one SQLite file beside a model's config."""
