"""RoboCup 2D logs."""
