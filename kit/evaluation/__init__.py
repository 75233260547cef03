"""Task suites in, scores out. Read in this order: tasks, scoring, attempt, summary, runner."""
