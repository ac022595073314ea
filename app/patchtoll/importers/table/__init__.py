"""Tables that people type or save from a spreadsheet."""
