"""The notebook's limits, all far above real use. Past one, the refusal names it."""

LOG_BYTES = 16 << 20  # one note's whole history
NOTE_BYTES = 64 << 10  # one spec, as JSON
INPUT_BYTES = 16 << 20  # everything given to one `kb write`
BATCH_SPECS = 1_000
QUERY_CHARACTERS = 10_000
ANCHORED_FILE_BYTES = 64 << 20
SEARCHED_FILE_BYTES = 64 << 20  # a text file in the scope of an absence lesson
NESTING = 32  # levels of lists and objects in a record
