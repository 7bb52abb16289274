"""What ``init`` puts in the text that it writes, by which the index and the notebook know that text too."""

BLOCK_START, BLOCK_END = "<!-- coldstart:start -->", "<!-- coldstart:end -->"
STAMP_OPENING = "<!-- Written by `coldstart init`"
