"""Reads what the text around one name says of it, when that name is asked for.

An extractor reads a whole file once. This reads a few characters around each occurrence, in any
language, by the traits in its record. It runs within a query, so it does without ``re``.

    literals    hides comments and strings
    cursor      steps over words and brackets, in both directions
    context     the line of an offset, and the definition around it
    chains      the ref of the expression that ends at an offset
    keys        whose member a key of a literal, or a named argument, is
    script_keys the same for JavaScript and TypeScript, where the context tells
    locals      which names are locals, and what they hold
    writes      whether a name is given a value
    outlined    which occurrences are definitions and imports
    reader      puts those together, into the record of ``sighting``
"""
