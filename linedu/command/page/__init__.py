"""The parts of an exported page: its template, its prose, and its recorded explorers."""
