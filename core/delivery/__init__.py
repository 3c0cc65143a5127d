"""The durable inbox and outbox, and the cards that carry buttons."""
