"""UnixBench's reports: text, log, HTML and CSV."""
