"""Pictures as SVG. The pages show these same ones, and move the players about on them."""
