"""Text models: what their folders say, their tokens, and the networks that run them."""
