"""Puts Sumito's schemas into the wheel. It needs protoc, and the rest of the checkout."""

import subprocess
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class SchemaHook(BuildHookInterface[Any]):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        checkout = Path(self.root).parent
        schemas = [
            path.relative_to(root)
            for root, folder in [(checkout / "proto", "sumito"), (checkout, "coordinator/jobs")]
            for path in sorted((root / folder).rglob("*.proto"))
        ]
        self.scratch = tempfile.TemporaryDirectory()
        made = Path(self.scratch.name) / "schemas.binpb"
        subprocess.run(
            ["protoc", "-Iproto", "-I.", "--include_imports", f"-o{made}", *schemas],
            cwd=checkout,
            check=True,
        )
        build_data["force_include"][str(made)] = "sumito/schemas.binpb"
        build_data["force_include"][str(checkout / "LICENSE")] = "sumito/LICENSE"

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self.scratch.cleanup()
