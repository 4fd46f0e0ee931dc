"""Input and output formats.

`inputs` is the way in: `readers/` finds the records in each file format, and `records/` turns them
into valid articles. `exports/` writes timelines out.
"""
