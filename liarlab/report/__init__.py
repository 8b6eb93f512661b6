"""An audit's report, of a server or of a client: as text, JSON and HTML."""
