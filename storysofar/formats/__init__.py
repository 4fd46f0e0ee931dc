"""Input and output formats.

Start at `input_reading`: `readers/` finds the records in each file format, and `records/` turns
them into valid articles. `exports/` writes timelines out.
"""
