"""GitHub threads, as JSON, as saved pages and as Markdown."""
