"""New plays, from the routines that recur in a team's games."""
