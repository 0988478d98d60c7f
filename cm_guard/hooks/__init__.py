"""What cm does when git or an agent calls it."""
