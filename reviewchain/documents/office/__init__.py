"""Word, RTF and Excel files. Each reader takes out what is not seen, and `structure` reads the rest."""
