"""Marking by question: the page, its server, and sharing it with assistants."""
