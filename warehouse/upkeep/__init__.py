"""The history of a site's nights, and the soundness of its files."""
