"""From a folder of downloads to a request."""
