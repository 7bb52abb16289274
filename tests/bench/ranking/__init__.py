"""How often ``find`` puts the right files and functions on top, and the fit of its weights."""
