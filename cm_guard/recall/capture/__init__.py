"""Running a command and keeping its output."""
