"""Label files, sampling, training and evaluation."""
