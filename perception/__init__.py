"""What is learned: action probabilities, ratings and intentions. Only `training` imports torch."""
