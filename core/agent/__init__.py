"""A conversation with a model that can call tools, and is held to what they did."""
