"""The public data sets: where they are, how they are laid out, and which parts were used."""
