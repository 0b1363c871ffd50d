"""How things stand: possession, the state of play around the ball, phases and formations."""
