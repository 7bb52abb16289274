"""What is asked of a worker and what it gives back. Both cross a pipe as JSON, and exist only as types."""

from __future__ import annotations

from typing import Any, TypedDict

Stripe = tuple[int, list[int]]  # its size, and the ids of its files


class Job(TypedDict, total=False):
    kind: str  # text, links or history
    root: str
    out: str  # the table to write
    earlier: str  # history: the table that it follows
    filings: str  # links: a table of all filing keys, where the text segments are many
    # For a process of its own:
    manifest: list[Any]
    folders: list[str]
    spared: list[int]  # the files that crashed a worker
    stripes: list[Stripe]
    claims: str  # the stem of the files by which stripes are claimed
    load: int  # the size at which to stop claiming


class Result(TypedDict, total=False):
    out: str  # "" if no table was written
    files: list[int]  # those that were done
    notes: dict[str, dict[str, str]]  # additions to the catalog's columns by path
    indexed: list[tuple[int, dict[str, Any]]]  # text: each file's values for the other columns
    imported: list[tuple[int, int]]  # links: a file, and how many of these link to it
    is_same: bool  # history: the earlier table still holds
    # In place of all the above:
    damaged: str
    error: str
