"""Markdown tables of scores, printed as they come."""

from perception.training.measures import evaluate_model

HEADLINES = ("Intentions", "Place", "Threat", "Receiver")


def start_table(*headings):
    print()
    print_row(*headings)
    print("|---" * len(headings) + "|")


def print_row(*cells):
    print("|", " | ".join(f"{c:.2f}" if isinstance(c, float) else str(c) for c in cells), "|", flush=True)


def headlines(model, games):
    """A `Score` for each of `HEADLINES`, or None where the games cannot give one."""
    scores = evaluate_model(model, games)
    return [next((score for score in scores if score.measure.startswith(name)), None) for name in HEADLINES]


def headline_scores(model, games):
    return [score.model for score in headlines(model, games)]
