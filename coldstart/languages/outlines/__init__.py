"""Languages that get an outline from a table of patterns: definitions, plain imports and plain calls.

syntax     what a table says
reading    the one engine
tables     the languages
objc       Objective-C, whose table is laid over the C extractor
"""
