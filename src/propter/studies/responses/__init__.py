"""Response files as people hold them. Only scenes, words, ratings and counts get past here."""
