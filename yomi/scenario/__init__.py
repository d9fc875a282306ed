"""Scenario files: reading, checking and changing them, for either rule set."""
