"""The pages: each module reads a request, calls the library and fills a template."""
