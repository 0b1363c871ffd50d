"""Making and scoring a model. Needs the `train` extra."""
