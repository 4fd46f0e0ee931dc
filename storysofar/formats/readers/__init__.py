"""Finding the records in each file format. `detect_format` chooses the reader."""
