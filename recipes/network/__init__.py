"""Training of the networks. Everything here needs torch."""
