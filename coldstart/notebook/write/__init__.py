"""From a spec to records in a log. May import ``read`` and below."""
