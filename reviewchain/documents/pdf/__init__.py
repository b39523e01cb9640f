"""Reading a PDF as a person sees it. Start at `reader.py`."""
