"""Plumbing that the algorithms share. Nothing here is public, and no lesson needs it."""
