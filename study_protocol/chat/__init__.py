"""A turn of the chat, and the reflection after it."""
