"""A file is not UTF-8, is past the limit of size, or may not be read.

## Why it matters
Nothing in it can be checked or used. The encoding is never guessed, because a wrong guess would turn one constant into
another and silently break the joins on it. The limits are 64 MB for a rule file or config, and 2 GB for a data file.
A Parquet file also gets this if it is damaged, lacks a column, or its library is not installed.

## Use instead
Save the file as UTF-8. To convert one from Latin-1:
```sh
iconv -f latin1 -t utf-8 old.txt > orchards.txt
```
"""

from psl_lsp.lint.check import Check

CHECK = Check("unreadable-file", "error")
