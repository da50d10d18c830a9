"""Long replies wait in a temporary file, so that a run's memory does not grow with them."""

import os
import pickle
import tempfile
import weakref
from dataclasses import fields
from functools import cached_property
from typing import IO

from safetygate.records.reply import Reply

_BULKY = ("content", "reasoning", "logprobs")
_LIGHT = tuple(each.name for each in fields(Reply) if each.name not in _BULKY)
_LONGEST_IN_MEMORY = 40  # characters


class Spill:
    """The file has no name, and goes with the last reply that is in it."""

    def keep(self, reply: Reply) -> Reply:
        if len(reply.content or "") + len(reply.reasoning or "") <= _LONGEST_IN_MEMORY and not reply.logprobs:
            return reply
        offset = self._append(pickle.dumps({name: getattr(reply, name) for name in _BULKY}))
        if offset is None:
            return reply
        spilled = object.__new__(_SpilledReply)
        for name, value in (("_spill", self), ("_offset", offset), *((name, getattr(reply, name)) for name in _LIGHT)):
            object.__setattr__(spilled, name, value)
        return spilled

    def read(self, offset: int, name: str) -> object:
        self._file.seek(offset)
        return pickle.load(self._file)[name]

    def _append(self, content: bytes) -> int | None:
        """Where it starts. None if the disk has no room, which is no reason to lose a run."""
        try:
            offset = self._file.seek(0, os.SEEK_END)
            return offset if self._file.write(content) == len(content) else None
        except OSError:
            return None

    @cached_property
    def _file(self) -> IO[bytes]:
        file = tempfile.TemporaryFile(buffering=0)  # noqa: SIM115
        weakref.finalize(self, file.close)
        return file


class _SpilledReply(Reply):
    """Its bulky fields are left unset, so each use reads them. A copy or a pickle of it holds them all."""

    __slots__ = ("_offset", "_spill")
    _offset: int
    _spill: Spill

    def __getattr__(self, name: str) -> object:
        if name not in _BULKY:
            raise AttributeError(name)
        return self._spill.read(self._offset, name)
