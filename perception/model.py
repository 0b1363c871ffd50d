"""A trained model and its file: safetensors, holding the weights, their ONNX export and the CRF."""

import json
from dataclasses import dataclass
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import safetensors
import safetensors.numpy

from engine.arrays import Floats
from engine.errors import PlayscribeError
from engine.readers.files import naming
from engine.vocabulary import INTENTION_WORDS
from perception.crf import Crf
from perception.heads import Heads
from perception.scene import Scene

FORMAT = 1
SHIPPED = Path(__file__).with_name("model.safetensors")
WEIGHTS = "weights."


@dataclass(frozen=True, eq=False)
class Model:
    onnx: bytes
    weights: dict[str, Floats]  # the same network for torch, to train on from
    crf: Crf
    card: dict[str, Any]  # how it was made: `network`, `leagues`, `games`, `epochs`, `seed`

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
        outputs = self._session.run(None, {name: values[None] for name, values in scene._asdict().items()})
        return Heads(*(output[0] for output in outputs))

    def save(self, path: Path) -> None:
        tensors = {
            "onnx": np.frombuffer(self.onnx, np.uint8),
            "crf.states": self.crf.states,
            "crf.transitions": self.crf.transitions,
            **{WEIGHTS + name: values for name, values in self.weights.items()},
        }
        header = {"format": FORMAT, "words": INTENTION_WORDS, "card": self.card}
        unfinished = path.with_name(f".{path.name}.part")
        with naming(path):
            unfinished.write_bytes(safetensors.numpy.save(tensors, {"playscribe": json.dumps(header)}))
            unfinished.replace(path)


def load_model(source: str | PathLike[str] | None = None) -> Model:
    path = Path(source or SHIPPED)
    with naming(path):
        path.open("rb").close()  # for the system's own words on a file that is missing or locked
        try:
            with safetensors.safe_open(path, "numpy") as file:
                header = json.loads((file.metadata() or {})["playscribe"])
                if header["format"] != FORMAT or tuple(header["words"]) != INTENTION_WORDS:
                    raise PlayscribeError(
                        f"the model is in format {header['format']}; upgrade playscribe to use it"
                    )
                names = [name for name in file.keys() if name.startswith(WEIGHTS)]  # noqa: SIM118 (no mapping)
                return Model(
                    onnx=file.get_tensor("onnx").tobytes(),
                    weights={name.removeprefix(WEIGHTS): file.get_tensor(name) for name in names},
                    crf=Crf(file.get_tensor("crf.states"), file.get_tensor("crf.transitions")),
                    card=header["card"],
                )
        except (safetensors.SafetensorError, KeyError, TypeError, ValueError) as error:
            raise PlayscribeError("this is not a playscribe model") from error
