"""From a column of text to blanks, numbers, dates and labels."""
