"""When a claim held, and which commit broke it."""
