"""The application: the assistant, the engine that serves it, the command line and the window."""
