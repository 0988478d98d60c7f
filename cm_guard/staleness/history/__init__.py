"""When a claim held, and which commit broke it.

The *top* of a branch is its tip, or the staged change on that. A commit's *position* counts first
parents from 0 at the top, so "above" means newer and "below" older.
"""
