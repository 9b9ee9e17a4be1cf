"""Offering the model to the Vault, once it is on disk."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from perseus_core import Diagnostic, Setting, hookimpl, when_false

if TYPE_CHECKING:
    from perseus_core import Engine
    from perseus_plugin_semantic.model import OnnxEmbedder
    from perseus_plugin_semantic.reranker import CrossEncoder

ENABLED = Setting(
    "semantic.enabled", bool, True, "Recall by meaning too, once there is a model", "dangerous", when_false
)
MODEL = Setting("semantic.model", str, "Xenova/all-MiniLM-L6-v2", "An ONNX model's name on Hugging Face", "dangerous")
FOLDER = Setting("semantic.model_dir", Path, None, "A folder with tokenizer.json and model.onnx, instead", "dangerous")
RERANK = Setting(
    "semantic.rerank", bool, False, "Reorder the best hits of explicit searches with a model", "dangerous", when_false
)
RERANKER = "cross-encoder/ms-marco-MiniLM-L6-v2"


def reranker_folder(engine: Engine) -> Path:
    return Path(engine.data_folder / "models" / RERANKER.replace("/", "--"))


def model_folder(engine: Engine) -> Path:
    name = engine.config[MODEL].replace("/", "--").replace("\\", "--")
    return Path(engine.config[FOLDER] or engine.data_folder / "models" / name)


@hookimpl
def perseus_vault_embedder(engine: Engine) -> OnnxEmbedder | None:
    folder = model_folder(engine)
    # A folder that the user chose is offered even when it is missing, so that recall says what is wrong.
    if not engine.config[ENABLED] or not (engine.config[FOLDER] or folder.is_dir()):
        return None
    from perseus_plugin_semantic.model import OnnxEmbedder

    return OnnxEmbedder(folder)


@hookimpl
def perseus_vault_reranker(engine: Engine) -> CrossEncoder | None:
    if not engine.config[RERANK]:
        return None
    from perseus_plugin_semantic.reranker import CrossEncoder

    return CrossEncoder(reranker_folder(engine))


@hookimpl
def perseus_settings() -> list[Setting]:
    return [ENABLED, MODEL, FOLDER, RERANK]


@hookimpl
def perseus_doctor_checks(engine: Engine) -> list[Diagnostic]:
    checks = _embedder_checks(engine)
    if engine.config[RERANK] and not reranker_folder(engine).is_dir():
        message = "semantic.rerank is on, but its model is missing"
        checks.append(Diagnostic("warning", message, "`perseus semantic fetch`", code="semantic"))
    return checks


def _embedder_checks(engine: Engine) -> list[Diagnostic]:
    from perseus_core import PerseusError

    if not engine.config[ENABLED]:
        return []
    if (embedder := perseus_vault_embedder(engine)) is None:
        return [Diagnostic("note", "recall by meaning has no model yet", "`perseus semantic fetch`", code="semantic")]
    try:
        embedder.embed(["test"])
    except PerseusError as error:
        return [Diagnostic("error", error.message, error.hint, code="semantic")]
    return [Diagnostic("ok", f"recall by meaning uses the model in {model_folder(engine)}", code="semantic")]
