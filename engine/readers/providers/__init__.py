"""Professional tracking, in its providers' own formats."""
