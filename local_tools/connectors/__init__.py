"""The plant's own systems. Nothing here is contacted until an administrator enters its address."""
