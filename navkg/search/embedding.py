"""all-MiniLM-L6-v2 on the CPU: where its files are, how they get there, and text to vectors."""

import hashlib
import os
from functools import cache
from importlib.util import find_spec
from typing import TYPE_CHECKING

from navkg.base.errors import InvalidInputError, NavkgError, missing_extra
from navkg.base.files import replace_file
from navkg.project import user_cache_folder

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    Vectors = NDArray[np.float32]

NAME = "all-MiniLM-L6-v2"
_REPOSITORY = f"Xenova/{NAME}"
_REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"
_WEIGHTS, _TOKENIZER = "onnx/model_quantized.onnx", "tokenizer.json"
_SHA256 = {
    _WEIGHTS: "afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1",
    _TOKENIZER: "da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0",
}
_TOKENS_READ = 128


class Model:
    def __init__(self, folder: str) -> None:
        require_extra()
        # Otherwise onnxruntime stores a device id and reports to its maker, from the moment that it is imported.
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"
        import onnxruntime
        import tokenizers

        tokenizer = tokenizers.Tokenizer.from_str(_verified(folder, _TOKENIZER).decode())
        tokenizer.truncation, tokenizer.padding = tokenizers.Truncation(_TOKENS_READ), None
        self._tokenizer = tokenizer.compile()
        onnxruntime.disable_telemetry_events()  # for Windows builds, which ignore the variable
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # on a busy machine, threads that wait for each other take four times as long
        self._session = onnxruntime.InferenceSession(_verified(folder, _WEIGHTS), options, ["CPUExecutionProvider"])

    def tokens(self, text: str) -> "Vectors":
        """A vector for each token, the start and end marks included.

        One text at a time: the model quantises a whole batch together, so a vector would depend on its neighbours.
        """
        import numpy as np

        ids = np.array([self._tokenizer.encode(text.encode(errors="replace").decode()).ids], dtype=np.int64)
        inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        vectors: Vectors = self._session.run(None, inputs)[0][0]
        return vectors


def pooled(tokens: "Vectors") -> "Vectors":
    """One vector for a whole text."""
    return unit(tokens.mean(axis=0))


def unit(values: "Vectors") -> "Vectors":
    scaled: Vectors = values / (values * values).sum(axis=-1, keepdims=True) ** 0.5
    return scaled


def folder() -> str:
    """Shared by all of a user's projects."""
    return os.path.join(user_cache_folder(), "models", NAME)


def is_installed() -> bool:
    return all(os.path.isfile(os.path.join(folder(), name)) for name in _SHA256)


def load() -> Model:
    """The installed model. This never downloads."""
    return _load(folder())


def require_extra() -> None:
    if not all(map(find_spec, ("huggingface_hub", "numpy", "onnxruntime", "tokenizers"))):
        raise missing_extra("semantic search", "semantic")


def install(source: str | None = None) -> None:
    """Fetch whichever files are missing or damaged: from the folder `source`, else from Hugging Face."""
    require_extra()
    for name in _SHA256:
        try:
            _verified(folder(), name)
        except InvalidInputError:
            data = _verified(source, name) if source else _download(name)
            os.makedirs(os.path.dirname(target := os.path.join(folder(), name)), exist_ok=True)
            replace_file(target, data)


@cache
def _load(folder: str) -> Model:
    return Model(folder)


def _download(name: str) -> bytes:
    from huggingface_hub import hf_hub_download

    try:
        path = str(hf_hub_download(_REPOSITORY, name, revision=_REVISION, token=False))
    except Exception as error:  # noqa: BLE001 - the client lets its HTTP library's errors through
        reason = str(error).strip().partition("\n")[0]
        raise NavkgError(
            f"can't download {name} of {_REPOSITORY} from Hugging Face ({reason}); try again, or use --from FOLDER"
        ) from None
    return _verified(path[: -len(name)], name)


def _verified(folder: str, name: str) -> bytes:
    path = os.path.join(folder, name)
    try:
        with open(path, "rb") as file:
            data = file.read()
    except OSError as error:
        raise InvalidInputError(f"{path} can't be read: {error.strerror}") from None
    if hashlib.sha256(data).hexdigest() != _SHA256[name]:
        raise InvalidInputError(f"{path} is damaged, or is not that file of {_REPOSITORY}")
    return data
