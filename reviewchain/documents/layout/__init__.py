"""From words and rules at their places on a page to its lines. A PDF's text and a scan's share it."""
