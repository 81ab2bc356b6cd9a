"""`explain -o report.html`: one page that holds its own data, style and script."""
