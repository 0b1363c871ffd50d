"""A play as a coach would draw it, and changes to its text made by drawing."""
