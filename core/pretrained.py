"""Pretrained models by name or folder. Importing this module does not import torch."""

import io
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from core.errors import InputError
from core.progress import Progress, silent

Item = TypeVar("Item")
Result = TypeVar("Result")

# Weights come as safetensors only: the other formats are pickles, which can run code.
_NEEDED_FILES = [
    "config.json",
    "generation_config.json",
    "model*.safetensors*",
    "tokenizer*",
    "special_tokens_map.json",
    "vocab.*",
    "merges.txt",
    "*.model",
    "*.spm",
]
_MODELS_KEPT = 6


class Pretrained(NamedTuple):
    tokenizer: Any
    model: Any


def fetch(name: str, progress: Progress = silent) -> Path:
    """The folder that holds a model. Only the first call for a name uses the network."""
    return _on_disk(name) or _download(name, progress)


def is_fetched(name: str) -> bool:
    return _on_disk(name) is not None


def _on_disk(name: str) -> Path | None:
    if Path(name).is_dir():
        return Path(name)
    from huggingface_hub import snapshot_download

    try:
        return Path(snapshot_download(name, allow_patterns=_NEEDED_FILES, local_files_only=True))
    except (OSError, ValueError):
        return None


def _download(name: str, progress: Progress) -> Path:
    from huggingface_hub import snapshot_download
    from tqdm import tqdm

    bars = []

    class WatchedBar(tqdm):
        def __init__(self, *args: Any, **options: Any) -> None:
            super().__init__(*args, **options | {"file": io.StringIO()})
            bars.append(self)

    # The callback may write to a database or raise, so it stays on the caller's thread.
    pool = ThreadPoolExecutor(1)
    download = pool.submit(
        snapshot_download, name, allow_patterns=_NEEDED_FILES, tqdm_class=WatchedBar
    )
    pool.shutdown(wait=False)
    while wait([download], timeout=0.5).not_done:
        total, done = max(((bar.total or 0, bar.n) for bar in bars), default=(0, 0))
        progress(done / max(total, 1), f"Downloading {name}")
    if error := download.exception():
        raise InputError(
            f"The model {name} could not be downloaded ({type(error).__name__}). Check its name "
            "and the connection to huggingface.co, or run `matchdesk fetch-models` on a connected "
            "machine and copy its Hugging Face cache here."
        ) from error
    return Path(download.result())


def device() -> Any:
    import torch

    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


def fast_dtype() -> Any:
    """bfloat16 where the hardware computes in it; emulated, it is slower than float32."""
    import torch

    if device().type == "cuda":
        native = torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        native = any(map(torch.cpu.get_capabilities().get, ("avx512_bf16", "amx_bf16")))
    return torch.bfloat16 if native else torch.float32


def load_fresh(
    name: str, architecture: str = "AutoModel", progress: Progress = silent, dtype: Any = "float32"
) -> Pretrained:
    """A copy that the caller may train. `architecture` names a class of transformers."""
    folder = fetch(name, progress)
    import transformers

    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    try:
        tokenizer = transformers.AutoTokenizer.from_pretrained(folder)
        model = getattr(transformers, architecture).from_pretrained(
            folder, dtype=dtype, use_safetensors=True
        )
    except (OSError, ValueError) as error:
        cause = str(error).partition("\n")[0]
        raise InputError(f"The model {name} could not be loaded: {cause}") from error
    return Pretrained(tokenizer, model.to(device()))


def load(name: str, architecture: str = "AutoModel", progress: Progress = silent) -> Pretrained:
    """A shared copy for inference, in the fastest precision. It stays loaded between calls."""
    fetch(name, progress)
    return _shared(name, architecture)


@lru_cache(_MODELS_KEPT)
def _shared(name: str, architecture: str) -> Pretrained:
    loaded = load_fresh(name, architecture, dtype=fast_dtype())
    loaded.model.eval().requires_grad_(False)
    return loaded


def in_batches(
    items: Sequence[Item], step: Callable[[Sequence[Item]], Result], size: int
) -> Iterator[Result]:
    """`step` of each batch in turn. When a GPU runs out of memory, the batches are halved."""
    import torch

    start = 0
    while start < len(items):
        batch = items[start : start + size]
        try:
            result = step(batch)
        except torch.OutOfMemoryError:
            if len(batch) == 1:
                raise
            size = len(batch) // 2
            continue
        start += len(batch)
        yield result
