"""Everything that the user has made, as one immutable value, with its edits and their history."""
