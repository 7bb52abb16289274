"""What all extractors share: the facts that they return, and the scanners. Imports no language."""
