"""``doctor``: ``checks`` looks at the wiring, ``probes`` starts what it names, and ``report`` prints."""
