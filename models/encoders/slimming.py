"""Makes a transformer small and quick on a CPU: 8-bit linear layers, and its word table left on disk."""

from __future__ import annotations

import json
import warnings
import weakref
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path

import torch
from torch import Tensor, nn

_TYPES = {"F32": torch.float32, "F16": torch.float16, "BF16": torch.bfloat16}
_TINY = 1e-5


def slim(model: nn.Module, folder: Path, run_samples: Callable[[], object]) -> None:
    """Change the model in place. `run_samples` runs it on a few ordinary texts."""
    _leave_words_on_disk(model, folder / "model.safetensors")
    model.float()
    # torch's 8-bit kernels crash on a processor without AVX2.
    capable = torch.backends.cpu.get_cpu_capability() in ("AVX2", "AVX512")
    for name, inputs in _inputs_of_linear_layers(model, run_samples).items() if capable else ():
        layer = model.get_submodule(name)
        # A head with a single output costs nothing, and its rounding would be the score's.
        if isinstance(layer, nn.Linear) and layer.out_features > 1:
            model.set_submodule(name, Int8Linear(layer, torch.cat(inputs)))
    # One tensor that still points into the mapped file would keep all of its pages.
    for tensor in (*model.parameters(), *model.buffers()):
        tensor.data = tensor.data.clone()


class Int8Linear(nn.Module):
    """torch's own dynamic quantisation has one scale for all inputs, which a few huge ones ruin: cosines fall to 0.94.

    Here each channel's usual size is shared between input and weight (SmoothQuant), and each token has its own scale.
    """

    def __init__(self, layer: nn.Linear, inputs: Tensor) -> None:
        super().__init__()
        weight = layer.weight.detach()
        self._evening = (_size_by_channel(weight) / _size_by_channel(inputs)).sqrt()
        self._bias = torch.zeros(len(weight)) if layer.bias is None else layer.bias.detach().clone()
        weight = weight / self._evening
        scales, zeros = weight.abs().amax(1).clamp(min=_TINY) / 127, torch.zeros(len(weight), dtype=torch.long)
        with warnings.catch_warnings(action="ignore"):
            quantised = torch.quantize_per_channel(weight, scales, zeros, 0, torch.qint8)
        self._packed = torch.ops.quantized.linear_prepack(quantised, None)

    def forward(self, inputs: Tensor) -> Tensor:
        inputs = inputs * self._evening
        scales = inputs.abs().amax(-1, keepdim=True).clamp_(min=_TINY)
        # The last argument keeps inputs to 7 bits, without which sums overflow on a CPU that lacks VNNI.
        products = torch.ops.quantized.linear_dynamic(inputs.div_(scales), self._packed, True)
        return torch.addcmul(self._bias, products, scales)


class WordsOnDisk(nn.Module):
    """A multilingual model is mostly its word table, of which a text needs a few rows."""

    def __init__(self, path: Path, offset: int, width: int, kind: torch.dtype) -> None:
        super().__init__()
        self._file = path.open("rb", buffering=0)
        weakref.finalize(self, self._file.close)
        self._offset, self._row_bytes, self._kind = offset, width * kind.itemsize, kind

    def forward(self, tokens: Tensor) -> Tensor:
        wanted, places = torch.unique(tokens, return_inverse=True)
        rows = bytearray()
        for token in wanted.tolist():
            self._file.seek(self._offset + token * self._row_bytes)
            rows += self._file.read(self._row_bytes)
        table: Tensor = torch.frombuffer(rows, dtype=self._kind).view(len(wanted), -1).float()
        return table[places]


def _size_by_channel(matrix: Tensor) -> Tensor:
    return matrix.square().mean(0).sqrt().clamp(min=_TINY)


def _leave_words_on_disk(model: nn.Module, path: Path) -> None:
    # A subclass of Embedding may do more than look rows up.
    tables = {name: module for name, module in model.named_modules() if type(module) is nn.Embedding}
    if not tables or not path.is_file():
        return
    name, table = max(tables.items(), key=lambda named: named[1].num_embeddings)
    with path.open("rb") as file:
        header = json.loads(file.read(int.from_bytes(file.read(8), "little")))
        for key, stored in header.items():
            if f"{name}.weight".endswith(key) and stored["dtype"] in _TYPES:
                offset = file.tell() + stored["data_offsets"][0]
                model.set_submodule(name, WordsOnDisk(path, offset, table.embedding_dim, _TYPES[stored["dtype"]]))


def _inputs_of_linear_layers(model: nn.Module, run_samples: Callable[[], object]) -> dict[str, list[Tensor]]:
    names = {module: name for name, module in model.named_modules() if isinstance(module, nn.Linear)}
    seen = defaultdict(list)

    def note(layer: nn.Linear, inputs: tuple[Tensor, ...]) -> None:
        seen[names[layer]].append(inputs[0].flatten(0, -2))

    hooks = [layer.register_forward_pre_hook(note) for layer in names]
    run_samples()
    for hook in hooks:
        hook.remove()
    return seen
