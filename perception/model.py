"""A trained model and its file: safetensors, holding the weights, their ONNX exports and the CRF."""

import json
import os
from concurrent.futures import Future
from dataclasses import dataclass, fields, replace
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
import safetensors
import safetensors.numpy

from engine.arrays import Floats, Ints
from engine.cache import digest
from engine.errors import PlayscribeError
from engine.files import naming, write_whole
from engine.league import League
from engine.simulation.physics import nearest_fitted
from engine.simulation.style import Style, usual_style
from engine.threads import new_threads
from engine.vocabulary import INTENTION_WORDS
from perception.heads import Heads
from perception.scene import Scene
from perception.tagging import Chain

FORMAT = 3
SHIPPED = Path(__file__).with_name("model.safetensors")
LIVE_EMPHASIS = 1.5  # it is less sure than the tagger with hindsight, and so slower to name a rare word
WEIGHTS = "weights."


@dataclass(frozen=True, eq=False)
class Model:
    onnx: bytes
    live_onnx: bytes  # the same network a tick at a time
    weights: dict[str, Floats]  # the same network for torch, to train on from
    chain: Chain
    words: tuple[str, ...]  # the built-in intentions, and then any of its own
    card: dict[str, Any]  # how it was made: `network`, `leagues`, `games`, `tagger`, `epochs`, `seed`...

    @cached_property
    def version(self) -> bytes:
        return digest((self.onnx, self.chain, self.words))

    @cached_property
    def styles(self) -> list[Style]:
        """A team's for each league that it saw enough of."""
        try:
            return msgspec.convert(self.card.get("styles", []), list[Style])
        except msgspec.ValidationError as error:
            raise PlayscribeError("the team in the model file is damaged") from error

    def style_in(self, league: League) -> Style:
        """In a league that it does not know, a usual formation with the knack of the nearest that it does."""
        known = {style.league: style for style in self.styles}
        if league.name in known:
            return known[league.name]
        like = known.get(nearest_fitted(league).name, usual_style(league))
        return replace(usual_style(league), knack=replace(like.knack, depth=1, breadth=1))

    @cached_property
    def _opening(self) -> Future[Any]:
        return new_threads().submit(_open_session, self.onnx)

    def warm_up(self) -> None:
        """Get the network ready on another thread, as that takes as long as reading a log."""
        _ = self._opening

    @cached_property
    def live_session(self) -> Any:
        return _open_session(self.live_onnx)

    def run(self, scene: Scene) -> Heads:
        """The network over one unbroken stretch of frames."""
        session = self._opening.result()
        outputs = session.run(
            None, {each.name: getattr(scene, each.name)[None] for each in session.get_inputs()}
        )
        return Heads(*(output[0] for output in outputs))

    def choose_live(self, intentions: Floats) -> Ints:
        """A word for each of the live tagger's `(..., word)` probabilities."""
        chosen: Ints = (intentions * self.chain.emphasis**LIVE_EMPHASIS).argmax(axis=-1)
        return chosen

    def save(self, path: Path) -> None:
        tensors = {
            "onnx": np.frombuffer(self.onnx, np.uint8),
            "live_onnx": np.frombuffer(self.live_onnx, np.uint8),
            **{f"chain.{name}": values for name, values in vars(self.chain).items()},
            **{WEIGHTS + name: values for name, values in self.weights.items()},
        }
        header = {"format": FORMAT, "words": self.words, "card": self.card}
        with naming(path):
            write_whole(path, safetensors.numpy.save(tensors, {"playscribe": json.dumps(header)}))


def _open_session(onnx: bytes) -> Any:
    # Its wheels report to their maker by default, and read this as they are imported.
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.log_severity_level = 4
    options.intra_op_num_threads = 1  # the operators are small, so whole runs go side by side instead
    try:
        return onnxruntime.InferenceSession(onnx, options, providers=["CPUExecutionProvider"])
    except Exception as error:  # ONNX Runtime's errors share no narrower base
        raise PlayscribeError("the network in the model file is damaged") from error


def is_model(path: Path) -> bool:
    """Of any format."""
    try:
        with safetensors.safe_open(path, "numpy") as file:
            return "playscribe" in (file.metadata() or {})
    except (safetensors.SafetensorError, OSError):
        return False


def load_model(source: str | PathLike[str] | None = None) -> Model:
    path = Path(source or SHIPPED)
    with naming(path):
        path.open("rb").close()  # for the system's own words on a file that is missing or locked
        try:
            with safetensors.safe_open(path, "numpy") as file:
                header = json.loads((file.metadata() or {})["playscribe"])
                words = tuple(map(str, header["words"]))
                if header["format"] != FORMAT or words[: len(INTENTION_WORDS)] != INTENTION_WORDS:
                    remedy = "upgrade playscribe to use it" if header["format"] > FORMAT else "train it again"
                    raise PlayscribeError(f"the model is in format {header['format']}; {remedy}")
                names = [name for name in file.keys() if name.startswith(WEIGHTS)]  # noqa: SIM118 (no mapping)
                return Model(
                    onnx=file.get_tensor("onnx").tobytes(),
                    live_onnx=file.get_tensor("live_onnx").tobytes(),
                    weights={name.removeprefix(WEIGHTS): file.get_tensor(name) for name in names},
                    chain=Chain(*(file.get_tensor(f"chain.{field.name}") for field in fields(Chain))),
                    words=words,
                    card=header["card"],
                )
        except (safetensors.SafetensorError, KeyError, TypeError, ValueError) as error:
            raise PlayscribeError("this is not a playscribe model") from error
