"""Runs the stages over a store, in batches, on an executor. `run.py` is the way through."""
