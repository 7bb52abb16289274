"""C and C++: their includes, and the names that those bring."""
