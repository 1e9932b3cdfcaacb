"""The browser runner: its scripts, the site that is made of them, and a server for previews."""
