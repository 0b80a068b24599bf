"""The way from raw input to a store. Workers import this package, so it loads nothing itself."""
