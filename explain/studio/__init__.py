"""A local page to draw plays, review discovered ones and correct labels."""
