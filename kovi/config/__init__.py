"""Settings. Each default lives here, once."""
