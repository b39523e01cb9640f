"""The desk: reviews in a browser. Start at `app.py`. The rules about reviews are in the library."""
