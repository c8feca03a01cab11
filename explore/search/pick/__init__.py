"""The answer to "what is best under my limits?", which is always a design that was routed."""
