"""The opt-in test with the real clients. No file here is named test_*, so discovery passes it by."""
