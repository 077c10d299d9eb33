"""The history of a site's nights, the soundness of its files, and upgrading them."""
