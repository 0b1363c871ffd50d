"""RoboCup Middle Size League logs."""
