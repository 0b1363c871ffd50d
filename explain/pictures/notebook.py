"""The pictures that results show in a notebook."""

from engine.episodes import Episode
from explain.analysis import Analysis
from explain.pictures import scenes
from explain.pictures.verbs import moment_canvas


def episode_image(analysis: Analysis, episode: Episode) -> str:
    return scenes.episode_picture(analysis.match, episode).picture().image


def threat_image(analysis: Analysis) -> str:
    return scenes.threat_picture(analysis.timeline).picture().image


def moment_image(analysis: Analysis, frame: int) -> str:
    return moment_canvas(analysis, frame).picture().image
