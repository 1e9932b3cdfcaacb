"""Where a study keeps the pictures that it has drawn, so that memory is flat in their number."""

import os
import pickle
import threading
import weakref
from collections import deque
from collections.abc import Callable
from dataclasses import fields
from tempfile import SpooledTemporaryFile

from lightness.stimuli.packing import Packed, pack, unpack
from lightness.stimuli.stimulus import Stimulus

_IN_MEMORY_BYTES = 32_000_000  # past this, packed pictures move to a temporary file
_ARRAYS = ("luminance", "lighter", "darker")


class PictureStore:
    """Each picture is drawn once and kept packed. Only those in use are held as arrays."""

    def __init__(self) -> None:
        self._process = os.getpid()
        self._lock = threading.Lock()
        self._file = SpooledTemporaryFile(_IN_MEMORY_BYTES)  # noqa: SIM115 (closed with the store)
        weakref.finalize(self, self._file.close)
        self._offsets: dict[str, int] = {}
        self._in_use: weakref.WeakValueDictionary[str, Stimulus] = weakref.WeakValueDictionary()
        self._latest: deque[Stimulus] = deque(maxlen=2)

    def get(self, key: str, draw: Callable[[], Stimulus]) -> Stimulus:
        if self._process != os.getpid():  # a fork would share its place in the file with us
            return draw()
        with self._lock:
            stimulus = self._in_use.get(key)
            if stimulus is None:
                stimulus = self._read(key) if key in self._offsets else self._write(key, draw())
                self._in_use[key] = stimulus
                self._latest.append(stimulus)
            return stimulus

    def _write(self, key: str, stimulus: Stimulus) -> Stimulus:
        values = {field.name: getattr(stimulus, field.name) for field in fields(stimulus)}
        offset = self._file.seek(0, os.SEEK_END)
        pickle.dump(values | {name: pack(values[name]) for name in _ARRAYS}, self._file)
        self._offsets[key] = offset
        return stimulus

    def _read(self, key: str) -> Stimulus:
        self._file.seek(self._offsets[key])
        values = pickle.load(self._file)
        return Stimulus(**values | {name: unpack(Packed(*values[name])) for name in _ARRAYS})

    def __reduce__(self) -> tuple[type, tuple[()]]:
        """A copy, such as a worker process gets, starts empty."""
        return PictureStore, ()
