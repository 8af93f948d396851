"""Users' tables and expressions, turned into views and SQL."""
