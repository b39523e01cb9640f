"""Reads the jobs out of a damaged append-only log.

Redis's own repair drops everything after the first bad byte. This passes over only what is damaged.
"""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field

from pydantic import ValidationError

from reviewchain.schemas.job import Job
from reviewchain.worker.store import keys
from reviewchain.worker.store.connection import connect, reaching
from reviewchain.worker.store.store import Store
from reviewchain.worker.store.transaction import Command, Transaction

_COMMAND = re.compile(rb"\*(\d{1,4})\r\n(?=\$\d\r\n(?:SET|HSET|HMSET|DEL)\r\n)")
_WORD = re.compile(rb"\$(\d{1,9})\r\n")
# How the keys of a job begin
_HASHES = (keys.replies(""), keys.checked(""))
_PARTS = (keys.job(""), keys.request(""), keys.result(""), *_HASHES)


@dataclass
class _Remains:
    states: list[Job] = field(default_factory=list)
    # By the name of their key
    strings: dict[str, str] = field(default_factory=dict)
    hashes: dict[str, dict[int, str]] = field(default_factory=dict)

    def newest_whole_state(self) -> Job | None:
        """An earlier state stands in for one whose result or accepted reply is gone."""
        for job in reversed(self.states):
            checked = self.hashes.get(keys.checked(job.id), {})
            if {*job.accepted.values(), *job.run.accepted.values()} <= checked.keys() and (
                not job.mode or keys.result(job.id) in self.strings
            ):
                return job
        return None


def is_damaged(store: Store) -> bool:
    """Looks at the values, since Redis loads a log without complaint if the damage is inside one."""
    with reaching(store.url), connect(store.url) as redis:
        for key in (name.decode(errors="replace") for name in redis.scan_iter(count=1000)):
            if key.startswith(_PARTS):
                values = redis.hvals(key) if key.startswith(_HASHES) else [redis.get(key) or b""]
                if not all(_is_whole(key, value) for value in values):
                    return True
    return False


def salvage(log: bytes, store: Store) -> list[str]:
    """Writes each job that can be read into an empty store, and gives their ids."""
    restored = []
    for remains in _remains_in(log).values():
        if job := remains.newest_whole_state():
            # A damaged result may be valid JSON, yet not fit its model.
            with suppress(ValidationError):
                _restore(store, job, remains)
                restored.append(job.id)
    return restored


def _restore(store: Store, job: Job, remains: _Remains) -> None:
    commands: list[Command] = [
        ("SET", key, value)
        for key, value in remains.strings.items()
        if job.mode or key != keys.result(job.id)
    ]
    for key, texts in remains.hashes.items():
        commands += [("HSET", key, index, text) for index, text in texts.items() if index < len(job.attempts)]
    with reaching(store.url), connect(store.url) as redis:
        for command in commands:
            redis.execute_command(*command)

    def create(change: Transaction) -> None:
        change.found = job

    store.change(job.id, create)


def _remains_in(log: bytes) -> dict[str, _Remains]:
    jobs: dict[str, _Remains] = {}
    for name, key_bytes, *words in _commands(log):
        key = key_bytes.decode(errors="replace")
        prefix = next((prefix for prefix in _PARTS if key.startswith(prefix)), None)
        if prefix is None:
            continue
        job_id = key.removeprefix(prefix)
        remains = jobs.setdefault(job_id, _Remains())
        if name == b"DEL":
            del jobs[job_id]
        elif name != b"SET":
            for index, text in zip(words[::2], words[1::2], strict=False):
                if index.isdigit() and _is_whole(key, text):
                    remains.hashes.setdefault(key, {})[int(index)] = text.decode()
        elif key == keys.job(job_id):
            with suppress(ValidationError, IndexError):
                job = Job.model_validate_json(words[0])
                if remains.states and remains.states[-1].created_at != job.created_at:
                    # A new job has this id, and the old one's deletion was in the damaged part.
                    remains = jobs[job_id] = _Remains()
                remains.states.append(job)
        elif words and _is_whole(key, words[0]):
            remains.strings[key] = words[0].decode()
    return jobs


def _commands(log: bytes) -> Iterator[list[bytes]]:
    """Each command on a key whose lengths still agree with its words."""
    end = 0
    while start := _COMMAND.search(log, end):
        at = end = start.end()
        words: list[bytes] = []
        while len(words) < int(start[1]) and (length := _WORD.match(log, at)):
            at = length.end() + int(length[1]) + 2
            if log[at - 2 : at] != b"\r\n":
                break
            words.append(log[length.end() : at - 2])
        if len(words) == int(start[1]) > 1:
            end = at
            yield words


def _is_whole(key: str, value: bytes) -> bool:
    try:
        text = value.decode()
        if key.startswith(_HASHES):
            # A reply need not be JSON, so look instead for the zeros that a power cut leaves.
            return "\0\0" not in text
        json.loads(text)
    except ValueError:
        return False
    return True
