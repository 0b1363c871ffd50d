"""The layers put together, for people."""
