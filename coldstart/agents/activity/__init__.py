"""What an agent does, in terms that fit every client: events, and the actions of tools and shell commands."""
