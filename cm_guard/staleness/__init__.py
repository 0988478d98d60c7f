"""Finding the lines of notes that commits have made untrue."""
