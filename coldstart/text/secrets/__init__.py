"""Which text of a repository is a secret, and so is never stored or shown. ``files`` is the way in."""
