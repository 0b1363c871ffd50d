"""A trained model and its file: safetensors, holding the weights, their ONNX export and the CRF."""

import json
from dataclasses import dataclass, fields
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import safetensors
import safetensors.numpy

from engine.arrays import Floats
from engine.cache import digest
from engine.errors import PlayscribeError
from engine.files import naming, write_whole
from engine.vocabulary import INTENTION_WORDS
from perception.heads import Heads
from perception.scene import Scene
from perception.tagging import Chain

FORMAT = 2
SHIPPED = Path(__file__).with_name("model.safetensors")
WEIGHTS = "weights."


@dataclass(frozen=True, eq=False)
class Model:
    onnx: bytes
    weights: dict[str, Floats]  # the same network for torch, to train on from
    chain: Chain
    words: tuple[str, ...]  # the built-in intentions, and then any of its own
    card: dict[str, Any]  # how it was made: `network`, `leagues`, `games`, `tagger`, `epochs`, `seed`...

    @cached_property
    def version(self) -> bytes:
        return digest((self.onnx, self.chain, self.words))

    @cached_property
    def _session(self) -> Any:
        import onnxruntime

        options = onnxruntime.SessionOptions()
        options.log_severity_level = 4
        options.intra_op_num_threads = 1  # the operators are small, so whole windows run side by side instead
        try:
            return onnxruntime.InferenceSession(self.onnx, options, providers=["CPUExecutionProvider"])
        except Exception as error:  # ONNX Runtime's errors share no narrower base
            raise PlayscribeError("the network in the model file is damaged") from error

    def run(self, scene: Scene) -> Heads:
        """The network over one unbroken stretch of frames."""
        inputs = {each.name: getattr(scene, each.name)[None] for each in self._session.get_inputs()}
        outputs = self._session.run(None, inputs)
        return Heads(*(output[0] for output in outputs))

    def save(self, path: Path) -> None:
        tensors = {
            "onnx": np.frombuffer(self.onnx, np.uint8),
            **{f"chain.{name}": values for name, values in vars(self.chain).items()},
            **{WEIGHTS + name: values for name, values in self.weights.items()},
        }
        header = {"format": FORMAT, "words": self.words, "card": self.card}
        with naming(path):
            write_whole(path, safetensors.numpy.save(tensors, {"playscribe": json.dumps(header)}))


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
                    weights={name.removeprefix(WEIGHTS): file.get_tensor(name) for name in names},
                    chain=Chain(*(file.get_tensor(f"chain.{field.name}") for field in fields(Chain))),
                    words=words,
                    card=header["card"],
                )
        except (safetensors.SafetensorError, KeyError, TypeError, ValueError) as error:
            raise PlayscribeError("this is not a playscribe model") from error
