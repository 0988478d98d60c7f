"""What every other part builds on: files, locks, settings, errors and findings."""
