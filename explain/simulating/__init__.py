"""What-if runs: whole games, trials of a play, and an opponent for other simulators."""
