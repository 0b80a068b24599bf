"""Records, errors, configuration and the plumbing that every other package uses."""
