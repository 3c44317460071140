import json
from pathlib import Path

ROOT = Path(__file__).parents[2]


def test_the_extensions_settings_are_the_servers():
    schema = json.loads((ROOT / "server/meant/project/meant.schema.json").read_bytes())
    manifest = json.loads((ROOT / "client-vscode/package.json").read_bytes())
    keys = [*schema["properties"], "enable", "path"]
    settings = manifest["contributes"]["configuration"]["properties"]
    assert set(settings) == {f"meant.{key}" for key in keys}
    assert set(settings["meant.severity"]["properties"]) == set(
        schema["properties"]["severity"]["properties"]
    )
