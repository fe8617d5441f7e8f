"""The chat model: llama.cpp, held to grammars, with its prompts' fixed starts kept on disk."""
