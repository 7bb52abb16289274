"""From the text of a query to its terms, names, paths, stack frames and quotations. No I/O."""
