"""What an agent has done, from payloads and transcripts, and what is remembered of it."""
