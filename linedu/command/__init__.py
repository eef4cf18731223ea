"""The `linedu` command: open the course, check exercises, export pages."""
