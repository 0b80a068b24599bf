"""Tables of named patterns, for lower-case sentences.

`WORDS` count wherever they stand. `STATEMENTS` come in groups, and count with their mood: stated,
asked, denied or unreal. `CLAIMS` are statements that something has been done.
"""
