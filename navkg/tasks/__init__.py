"""A task's status and dates, and the outcomes and turns of the work on it."""
