"""Arrays as .npy files.

They are mapped into memory when loaded, so that a web process pays only for what it reads. One that
is saved again, as most of an updated run is, becomes a link to the file that it came from.
"""

import os
import weakref
from contextlib import suppress
from pathlib import Path

import numpy as np

_origins: dict[tuple[object, ...], tuple[Path, os.stat_result]] = {}


def load(path: Path) -> np.ndarray:
    # Copy-on-write, because numba would compile each loop again for read-only arrays.
    array = np.load(str(path), mmap_mode="c")  # a Path would be resolved, which takes as long
    _origins[_identity(array)] = path, path.stat()
    weakref.finalize(array, _origins.pop, _identity(array), None)
    return np.asarray(array)


def save(array: np.ndarray, path: Path) -> None:
    path.unlink(missing_ok=True)  # to write into it would change whatever maps it or links to it
    if file := file_of(array):
        with suppress(OSError):  # another disk, or one without links
            path.hardlink_to(file)
            return
    np.save(path, array)


def file_of(array: np.ndarray) -> Path | None:
    """The file that it was loaded from, unless that has been deleted or replaced since."""
    with suppress(KeyError, OSError):
        path, then = _origins[_identity(array)]
        if os.path.samestat(then, path.stat()):
            return path
    return None


def _identity(array: np.ndarray) -> tuple[object, ...]:
    return array.ctypes.data, array.shape, array.strides, array.dtype
