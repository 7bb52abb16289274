"""What a client runs on its events. Its host translates payloads and replies; the logic is written once.

A hook fails open: whatever goes wrong, it prints nothing and exits 0. It runs around every tool call and
mostly has nothing to say, so it imports ``re``, the notebook and the index only once it needs them.
"""
