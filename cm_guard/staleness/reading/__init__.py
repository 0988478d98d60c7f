"""What the lines of a note claim about the code."""
