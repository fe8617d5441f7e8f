"""The catalogue, fetching and converting; chat, embedding, hearing and speaking."""
