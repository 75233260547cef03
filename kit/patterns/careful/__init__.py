"""Techniques that make a small model dependable, one to a file. Start with agent.py."""
