"""The engine that the brace languages share. ``jvm/java.py`` and ``go/`` show it at work.

An extractor takes these steps, each driven by a small table of its own:

1. ``scanner.Scanner(rules).mask(text)`` hides comments and literals and keeps every offset.
2. ``source.Source(text, code)`` pairs the brackets, mending them by indentation where they do not
   balance. It answers which line an offset is on, and where a block or a statement ends.
3. The language finds its declarations in ``source.code`` and hands them, in any order, to an
   ``outline.Outline``, which nests and names them.
4. ``signatures.Types`` turns the text of a type into a ref; ``signatures.arity`` counts parameters.
5. The language tells a ``calls.Scope`` about its parameters and locals, and ``Scope.calls()`` then
   reads every call chain. A local that changes its type goes through ``variables.Variables``.

Positions are offsets into the text. A range is ``start, end`` with the end left out, as in a slice.
"""
