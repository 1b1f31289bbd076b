"""Passes NumPy's arrays to a Heddle kernel and takes its result, with no copy either way.

Usage: smooth.py LIBRARY
"""

from __future__ import annotations

import ctypes
import os
import sys
from ctypes import c_bool, c_char_p, c_int, c_ssize_t, c_void_p, py_object
from typing import Any

import numpy as np

CPU = 1  # DLPack's kDLCPU
VERSION = (1, 0)


class Device(ctypes.Structure):
    _fields_ = (("kind", c_int), ("index", c_int))


class Library:
    def __init__(self, path: str) -> None:
        library = ctypes.PyDLL(os.path.abspath(path))  # which keeps Python's lock during a call

        def function(name: str, result: Any, *arguments: Any) -> Any:
            found = library[name]
            found.restype, found.argtypes = result, arguments
            return found

        self.last_failure = function("last_failure", c_char_p)
        self.smooth_capsule = function("smooth", c_void_p, py_object)
        self.free_result = function("free_result", None, c_void_p)
        self.export_result = function("export_result", py_object, c_void_p, c_ssize_t, c_bool)
        self.device_of = function("device_of", Device, c_void_p)
        self.stream_in_use = function("stream_in_use", c_ssize_t)
        self.address_of_image = function("address_of_image", c_void_p, py_object)
        self.address_of_result = function("address_of_result", c_void_p, c_void_p)

    def capsule_of(self, image: Any) -> Any:
        stream = None if image.__dlpack_device__()[0] == CPU else self.stream_in_use()
        try:
            return image.__dlpack__(stream=stream, max_version=VERSION)
        except TypeError:  # the producer is older than DLPack 1.0
            return image.__dlpack__(stream=stream)

    def smooth(self, image: Any) -> Result:
        """Takes a matrix of doubles from any library that has DLPack."""
        capsule = self.capsule_of(image)
        handle = self.smooth_capsule(capsule)
        if not handle:
            raise ValueError(self.last_failure().decode())
        return Result(self, handle, capsule)


class Result:
    """An array of Heddle's, for any library's from_dlpack."""

    def __init__(self, library: Library, handle: int, image: object) -> None:
        self.library, self.handle = library, handle
        self.image = image  # the kernel may still be reading it

    def __dlpack__(
        self,
        *,
        stream: int | None = None,
        max_version: tuple[int, int] | None = None,
        dl_device: tuple[int, int] | None = None,
        copy: bool | None = None,
    ) -> Any:
        if copy or dl_device not in (None, self.__dlpack_device__()):
            raise BufferError("a result is shared where it lies, and never copied")
        capsule = self.library.export_result(self.handle, stream or 0, (max_version or (0, 0)) >= VERSION)
        if capsule is None:
            raise BufferError(self.library.last_failure().decode())
        return capsule

    def __dlpack_device__(self) -> tuple[int, int]:
        device = self.library.device_of(self.handle)
        return device.kind, device.index

    def __del__(self) -> None:
        self.library.free_result(self.handle)


def check(claim: str, holds: object) -> bool:
    print(f"{claim}: {'right' if holds else 'WRONG'}")
    return bool(holds)


def main(path: str) -> int:
    library = Library(path)
    image = np.random.default_rng(1).random((60, 90))
    right = True
    for name, view in ("whole", image), ("transposed", image.T), ("reversed slice", image[::-2, 5:40]):
        result = library.smooth(view)
        address = library.address_of_result(result.handle)
        means = np.from_dlpack(result)
        del result
        expected = np.lib.stride_tricks.sliding_window_view(view, (3, 3)).mean(axis=(2, 3))
        right &= check(f"{name}, the means", np.allclose(means, expected, rtol=1e-14, atol=0))
        is_shared = library.address_of_image(library.capsule_of(view)) == view.ctypes.data
        right &= check(f"{name}, no copy either way", is_shared and means.ctypes.data == address)
    # Older versions make every array from DLPack read-only.
    if np.lib.NumpyVersion(np.__version__) >= "2.2.5":
        right &= check("the means can be changed", means.flags.writeable)
    try:
        library.smooth(image.astype(np.float32))
        message = ""
    except ValueError as error:
        message = str(error)
    right &= check("floats are refused", "another type" in message)
    return 0 if right else 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1]) if len(sys.argv) == 2 else __doc__)
