"""Which notes answer a recall or a query, and which constraints apply."""
