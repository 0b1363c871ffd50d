"""What `scout`, `discover`, `compare`, `predict` and `store` do."""
