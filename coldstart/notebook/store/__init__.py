"""The logs, their fold into notes, and the cache of both. Imports no other part of the notebook."""
