"""Running a play: its steps become a script, a plan gives that places and times, and skills perform it."""
