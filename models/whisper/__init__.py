"""Whisper on ONNX Runtime, with a decoder that reads many texts against one encoding of the sound."""
