"""A simulator that plays many games at once. A team is a callable, and a place is a complex number."""
