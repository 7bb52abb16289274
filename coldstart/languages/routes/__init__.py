"""Web routes as one file declares them. ``navigate.wire`` joins their prefixes and finds their clients.

declarations  the result, as it is stored
frameworks    the table: a framework is a few rows
reading       the entry; ``calls`` and ``annotations`` read the two forms, and keep their findings in a ``ledger``
loops         declarations in a loop over a literal, once for each item
chains        calls and their arguments, in any language with brackets
expressions   the text that an expression of strings comes to
sending       what the code around a path does with it
patterns      one spelling for the paths of all frameworks, and whether a request fits one
"""
