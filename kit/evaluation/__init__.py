"""Scores agents on tasks. Read in order: tasks, scoring, attempt, summary, results, runner.

For tasks that are scored by their calls alone: schema_tool, first_reply, calls, bfcl.
"""
