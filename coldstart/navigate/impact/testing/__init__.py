"""Which tests a change calls for, and the command that runs them."""
