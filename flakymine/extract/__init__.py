"""Read one message's prose, once, into `Facts`."""
