"""What many games say about a team."""
