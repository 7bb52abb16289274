"""C and C++. ``extractor`` runs the other modules in this order.

``preprocessor`` takes out comments, literals and directives. ``spelling`` rewrites what is left into
fewer forms. ``declarations`` reads files, namespaces and classes, and ``bodies`` reads functions.
Unlike in other brace languages, the code keeps the lines of the text but not its offsets.
"""
