"""The games that the shipped model learns from, and those that are kept out to score it on."""

from dataclasses import replace

from engine.vocabulary import INTENTION_WORDS
from perception.training.games import load_game

KEPT_OUT = ("08-Alder-Damson", "21-Birch-Hazel")
CHALLENGE = "rcss2d/real/stp-challenge_20260604"
DFL, MSL = "human/idsse-koeln-bayern/frames_12.5hz.csv.xz", "msl/test_log.zip"
PLAYED, MSL_PART = "Played 2D games", "MSL, second half"
DFL_SPLIT, MSL_SPLIT = 500, 500  # seconds


def load(data, name, weight=1):
    return replace(load_game(data / name, {}, list(INTENTION_WORDS)), weight=weight)


def played(data, kept_out):
    logs = [
        log
        for log in sorted(data.glob("rcss2d/played/*.rcg.xz"))
        if log.name.startswith(KEPT_OUT) == kept_out
    ]
    return [load(data, log) for log in [*logs, *["rcss2d/sample.rcg.xz"] * kept_out]]


def training(data):
    champions = [
        "rcss2d/real/2012final.rcg.xz",
        "rcss2d/real/20190314135110-CYRUS_0-vs-HELIOS2018_1.rcg.xz",
        f"{CHALLENGE}192355-CYRUS_1-vs-HELIOS2024_1.rcg.gz",
        f"{CHALLENGE}193725-CYRUS_1-vs-HELIOS2024_0.rcg.gz",
        *sorted(data.glob("rcss2d/real/csv-only/*/*.csv.xz")),
    ]
    return [
        *played(data, kept_out=False),
        *(load(data, log) for log in champions),
        load(data, MSL, weight=2.5).part(0, MSL_SPLIT),
        load(data, DFL, weight=1.4).part(0, DFL_SPLIT),
        load(data, "human/skillcorner-bayern-dortmund", weight=0.4),
        load(data, "human/lastrow-liverpool/liverpool_2019.csv.xz", weight=0.2),
    ]


def kept_out(data):
    return {
        PLAYED: played(data, kept_out=True),
        "Champions": [
            load(data, f"{CHALLENGE}192124-HELIOS2024_2-vs-CYRUS_0.rcg.gz"),
            load(data, "rcss2d/real/HELIOS2024_4-vs-RoboCIn_1.rcg.gz"),
        ],
        MSL_PART: [load(data, MSL).part(MSL_SPLIT, 900)],
        "Bundesliga, last five minutes": [load(data, DFL).part(DFL_SPLIT, 800)],
        "Metrica": [load(data, "human/metrica-game2-first10min")],
    }
