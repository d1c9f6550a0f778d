"""Compares yore's encoders with ONNX Runtime."""
