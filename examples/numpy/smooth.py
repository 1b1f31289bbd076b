"""Passes NumPy's arrays to a Heddle kernel and takes its result, with no copy either way.

Usage: smooth.py LIBRARY
"""

from __future__ import annotations

import ctypes
import sys
from ctypes import c_char_p, c_int, c_ssize_t, c_void_p, py_object
from typing import Any

import numpy as np

CPU = 1  # DLPack's kDLCPU
UNUSED = b"dltensor"  # a consumer renames the capsule when it takes over the tensor


class Device(ctypes.Structure):
    _fields_ = (("kind", c_int), ("index", c_int))


def function(library: ctypes.CDLL, name: str, result: Any, *arguments: Any) -> Any:
    found = library[name]
    found.restype, found.argtypes = result, arguments
    return found


new_capsule = function(ctypes.pythonapi, "PyCapsule_New", py_object, c_void_p, c_char_p, c_void_p)
open_capsule = function(ctypes.pythonapi, "PyCapsule_GetPointer", c_void_p, py_object, c_char_p)
has_name = function(ctypes.pythonapi, "PyCapsule_IsValid", c_int, py_object, c_char_p)


class Result:
    """A finished tensor of Heddle's, for one call of any library's from_dlpack."""

    def __init__(self, library: Library, tensor: int) -> None:
        self.library, self.tensor = library, tensor
        self.device = library.device_of(tensor)
        self.capsule = new_capsule(tensor, UNUSED, None)

    def __dlpack__(self, **_options: object) -> Any:
        return self.capsule

    def __dlpack_device__(self) -> tuple[int, int]:
        return self.device.kind, self.device.index

    def __del__(self) -> None:
        if has_name(self.capsule, UNUSED):
            self.library.discard(self.tensor)


class Library:
    def __init__(self, path: str) -> None:
        library = ctypes.CDLL(path)
        self.last_failure = function(library, "last_failure", c_char_p)
        self.stream_in_use = function(library, "stream_in_use", c_ssize_t)
        self.device_of = function(library, "device_of", Device, c_void_p)
        self.discard = function(library, "discard", None, c_void_p)
        self.address_of = function(library, "address_of", c_void_p, c_void_p)
        self.smooth_tensor = function(library, "smooth", c_void_p, c_void_p)

    def smooth(self, image: Any) -> Result:
        """Takes a matrix of doubles from any library that has DLPack."""
        is_on_host = image.__dlpack_device__()[0] == CPU
        capsule = image.__dlpack__(stream=None if is_on_host else self.stream_in_use())
        # The tensor is only borrowed, so its capsule frees it.
        tensor = self.smooth_tensor(open_capsule(capsule, UNUSED))
        if not tensor:
            raise ValueError(self.last_failure().decode())
        return Result(self, tensor)


def check(claim: str, holds: object) -> bool:
    print(f"{claim}: {'right' if holds else 'WRONG'}")
    return bool(holds)


def main(path: str) -> int:
    library = Library(path)
    image = np.random.default_rng(1).random((60, 90))
    right = True
    for name, view in ("whole", image), ("transposed", image.T), ("reversed slice", image[::-2, 5:40]):
        result = library.smooth(view)
        address = library.address_of(result.tensor)
        means = np.from_dlpack(result)
        del result
        expected = np.lib.stride_tricks.sliding_window_view(view, (3, 3)).mean(axis=(2, 3))
        right &= check(f"{name}, the means", np.allclose(means, expected, rtol=1e-14, atol=0))
        capsule = view.__dlpack__()
        is_shared = library.address_of(open_capsule(capsule, UNUSED)) == view.ctypes.data
        right &= check(f"{name}, no copy either way", is_shared and means.ctypes.data == address)
    try:
        library.smooth(image.astype(np.float32))
        message = ""
    except ValueError as error:
        message = str(error)
    right &= check("floats are refused", "another type" in message)
    return 0 if right else 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1]) if len(sys.argv) == 2 else __doc__)
