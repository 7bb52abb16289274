"""What a change took away, and the lines that are left with it: one module for each kind of thing."""
