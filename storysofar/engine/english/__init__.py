"""All that the engine knows of English. Code outside imports it through `engine/language.py`."""
