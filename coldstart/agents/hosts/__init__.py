"""One adapter for each client, as ``host.Host`` describes it. May import ``activity`` only."""
