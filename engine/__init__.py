"""The game: leagues, logs and the facts that can be measured in them."""
