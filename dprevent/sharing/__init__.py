"""Releases for registered recipients: the policy, the levels, the store, sealing and the server."""
