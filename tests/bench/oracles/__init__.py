"""Real type checkers, asked what each call in a clone refers to. Development tools only.

Each program takes the clone and a folder in it, and prints tab-separated lines::

    def   PATH  LINE  NAME                           a function, method or class
    call  PATH  LINE  NAME  TARGET_PATH  TARGET_LINE

A line is that of the name. Constructing an object targets its class. TARGET_PATH is ``-`` for a target
that is no such definition, and ``?`` when the checker cannot tell.
"""
