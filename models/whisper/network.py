"""Whisper's encoder and decoder as two ONNX graphs over the stored weights.

The encoder ends with every decoder layer's keys and values for the sound, so they are made once for a question.
"""

from __future__ import annotations

from collections.abc import Sequence
from itertools import count, takewhile
from typing import Any

import numpy as np
import onnxruntime
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper

from models.sessions import session_options
from models.whisper.weights import LARGEST, Weights

_EXTENSIONS = "com.microsoft"
_OF_EXTENSIONS = {"MatMulIntegerToFloat", "MultiHeadAttention", "BiasGelu", "Gelu"}


def encoder(weights: Weights) -> onnxruntime.InferenceSession:
    """From `spectrogram` and `places` to a key and a value for each layer of the decoder."""
    net = _Network(weights, "encoder")
    x = net.convolve(net.convolve(net.input("spectrogram"), "encoder/conv1", 1), "encoder/conv2", 2)
    x = net.op("Add", net.op("Transpose", x, perm=[0, 2, 1]), net.input("places"))
    for layer in layers(weights, "encoder"):
        x = net.feed_forward(net.attend_to_self(x, f"{layer}/self_attention")[0], f"{layer}/ffn")
    x = net.normalise(x, "encoder")
    pairs = (
        net.ops("Split", 2, net.linear(x, f"{each}/attention/linear_1"), axis=-1, num_outputs=2)
        for each in layers(weights, "decoder")
    )
    return net.session([net.by_head(part) for pair in pairs for part in pair])


def decoder(weights: Weights) -> onnxruntime.InferenceSession:
    """From embedded `tokens` to the logits after the `wanted` ones, and the keys and values of all tokens so far."""
    net = _Network(weights, "decoder")
    x, mask, wanted, present = net.input("tokens"), net.input("mask"), net.input("wanted", TensorProto.INT64), []
    for at, layer in enumerate(layers(weights, "decoder")):
        past, sound = ([net.input(f"{kind}{2 * at + part}") for part in (0, 1)] for kind in ("past", "sound"))
        x, *kept = net.attend_to_self(x, f"{layer}/self_attention", mask, *past)
        x = net.feed_forward(net.attend_to_sound(x, f"{layer}/attention", *sound), f"{layer}/ffn")
        present += kept
    x = net.normalise(net.op("Gather", x, wanted, axis=1), "decoder")
    return net.session([net.multiply(x, "decoder/embeddings"), *present])


def layers(weights: Weights, half: str) -> list[str]:
    names = (f"{half}/layer_{at}" for at in count())
    return list(takewhile(lambda name: f"{name}/ffn/linear_0/weight" in weights, names))


class _Network:
    """Each method adds nodes, and gives the name of their result."""

    def __init__(self, weights: Weights, half: str) -> None:
        self._weights, self._heads = weights, int(weights.stored(f"{half}/num_heads")[0])
        self._graph = helper.make_graph([], half, [], [])
        self._matrices: dict[str, onnxruntime.OrtValue] = {}

    def input(self, name: str, kind: int = TensorProto.FLOAT) -> str:
        self._graph.input.append(helper.make_tensor_value_info(name, kind, None))
        return name

    def constant(self, value: NDArray[Any] | np.generic) -> str:
        name = f"constant{len(self._graph.initializer)}"
        if value.ndim < 2:
            tensor = numpy_helper.from_array(np.asarray(value), name)
        else:  # handed over apart from the graph, which is copied several times
            kind = helper.np_dtype_to_tensor_dtype(value.dtype)
            tensor = TensorProto(name=name, data_type=kind, dims=value.shape, data_location=TensorProto.EXTERNAL)
            tensor.external_data.add(key="location", value=name)
            self._matrices[name] = onnxruntime.OrtValue.ortvalue_from_numpy(np.ascontiguousarray(value))
        self._graph.initializer.append(tensor)
        return name

    def weight(self, name: str) -> str:
        return self.constant(self._weights.floats(name))

    def ops(self, kind: str, results: int, *inputs: str, **attributes: Any) -> list[str]:
        names = [f"node{len(self._graph.node)}.{at}" for at in range(results)]
        domain = _EXTENSIONS if kind in _OF_EXTENSIONS else ""
        self._graph.node.append(helper.make_node(kind, inputs, names, domain=domain, **attributes))
        return names

    def op(self, kind: str, *inputs: str, **attributes: Any) -> str:
        return self.ops(kind, 1, *inputs, **attributes)[0]

    def multiply(self, x: str, name: str) -> str:
        """In eight bits. Each row of `x` has its own scale, so a text scores the same whatever is scored with it."""
        matrix, steps = self._weights.bytes_and_steps(f"{name}/weight")
        size = self.op("ReduceMax", self.op("Abs", x), self.constant(np.array([-1], np.int64)))
        step, zero = self.constant(np.float32(1 / LARGEST)), self.constant(np.uint8(LARGEST + 1))
        rounded = self.op("QuantizeLinear", self.op("Div", x, size), step, zero)
        product = self.op("MatMulIntegerToFloat", rounded, self.constant(matrix.T), step, self.constant(steps), zero)
        return self.op("Mul", product, size)

    def linear(self, x: str, name: str) -> str:
        return self.op("Add", self.multiply(x, name), self.weight(f"{name}/bias"))

    def convolve(self, x: str, name: str, stride: int) -> str:
        filters = self.weight(f"{name}/weight"), self.weight(f"{name}/bias")
        return self.op("Gelu", self.op("Conv", x, *filters, pads=[1, 1], strides=[stride]))

    def normalise(self, x: str, block: str) -> str:
        return self.op("LayerNormalization", x, *(self.weight(f"{block}/layer_norm/{p}") for p in ("gamma", "beta")))

    def by_head(self, x: str) -> str:
        split = self.op("Reshape", x, self.constant(np.array([0, 0, self._heads, -1], np.int64)))
        return self.op("Transpose", split, perm=[0, 2, 1, 3])

    def feed_forward(self, x: str, block: str) -> str:
        wide = self.multiply(self.normalise(x, block), f"{block}/linear_0")
        wide = self.op("BiasGelu", wide, self.weight(f"{block}/linear_0/bias"))
        return self.op("Add", x, self.linear(wide, f"{block}/linear_1"))

    def attend_to_self(self, x: str, block: str, *mask_and_past: str) -> list[str]:
        parts = self.ops("Split", 3, self.linear(self.normalise(x, block), f"{block}/linear_0"), axis=-1, num_outputs=3)
        inputs = [*parts, "", "", *mask_and_past]
        mixed, *present = self.ops("MultiHeadAttention", 3 if mask_and_past else 1, *inputs, num_heads=self._heads)
        return [self.op("Add", x, self.linear(mixed, f"{block}/linear_1")), *present]

    def attend_to_sound(self, x: str, block: str, key: str, value: str) -> str:
        query = self.linear(self.normalise(x, block), f"{block}/linear_0")
        mixed = self.op("MultiHeadAttention", query, key, value, num_heads=self._heads)
        return self.op("Add", x, self.linear(mixed, f"{block}/linear_2"))

    def session(self, outputs: Sequence[str]) -> onnxruntime.InferenceSession:
        self._graph.output.extend(helper.make_tensor_value_info(name, TensorProto.FLOAT, None) for name in outputs)
        versions = [helper.make_opsetid("", 18), helper.make_opsetid(_EXTENSIONS, 1)]
        model = helper.make_model(self._graph, opset_imports=versions, ir_version=8).SerializeToString()
        options = session_options()
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
        options.add_external_initializers(list(self._matrices), list(self._matrices.values()))
        return onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])
