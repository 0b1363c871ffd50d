"""Plays: the shipped library, and finding plays in a timeline."""
