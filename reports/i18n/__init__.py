"""Everything that is said to a person, in the site's language."""
