"""Erasing people from a site and from the files that it keeps."""
