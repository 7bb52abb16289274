"""The logs, their second copy, their fold into notes, and what is derived from those.

Imports no other part of the notebook.
"""
