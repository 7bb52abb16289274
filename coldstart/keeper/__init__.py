"""The background poller that keeps an index current, and the commands that look after indexes.

May import ``index`` and below. No answer ever depends on a keeper: it only does early what the
next reader would otherwise do.
"""
