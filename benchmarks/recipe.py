"""Train the shipped model.

Usage: python -m benchmarks.recipe DATA
"""

import logging
import sys
from pathlib import Path

from benchmarks import corpus
from engine.vocabulary import INTENTION_WORDS
from explain.learning import NEW_NETWORK_EPOCHS
from perception.model import SHIPPED
from perception.training.network import Config
from perception.training.train import train_model

if __name__ == "__main__":
    logging.basicConfig(level=logging.INFO, format="%(message)s")
    games = corpus.training(Path(sys.argv[1]))
    train_model(games, INTENTION_WORDS, Config(), NEW_NETWORK_EPOCHS, seed=0).save(SHIPPED)
