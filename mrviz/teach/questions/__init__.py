"""The kinds of practice question. Each module has `make(random) -> Question`."""
