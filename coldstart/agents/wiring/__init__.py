"""What ``init`` writes into a repository and ``unwire`` takes out again.

Every edit is first made to a draft, so a refusal leaves the tree untouched.
"""
