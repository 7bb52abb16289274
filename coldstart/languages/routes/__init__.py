"""Web routes as one file declares them. ``navigate.wire`` joins their prefixes and finds their clients."""
