"""The ``study_hash`` of a trial file."""

import hashlib
import json
from pathlib import Path
from typing import TYPE_CHECKING, Any

import tomli

from lightness.study.texts import default_texts

if TYPE_CHECKING:
    from lightness.study.study import Study


def content_hash(study: "Study") -> str:
    """The pictures' hash, then one of all else that a participant sees or does in a visit.

    What the study itself changes is laid over the defaults of format version 1. So a new key, or a
    better default wording, leaves the hash of every study as it was, and its sessions resume.
    """
    first = tomli.loads(Path(__file__).with_name("version1_defaults.toml").read_text("utf-8"))

    def table(name: str, **keys: Any) -> dict[str, Any]:
        own = getattr(study.settings, name).model_dump(mode="json", exclude_defaults=True, **keys)
        return first.get(name, {}) | own

    settings = {
        "task": study.task,
        study.task: table(study.task),
        "session": table("session", exclude={"count"}),
        "display": table("display", include={"gamma"}),
        "online": table("online", include={"screen_size", "gamma"}),
        "stimuli": [
            {"name": name, "width_deg": entry.width_deg} for name, entry in study.entries.items()
        ],
    }
    defaults = default_texts()
    own_texts = {key: text for key, text in study.texts.items() if text != defaults.get(key)}
    content = json.dumps([settings, first["texts"] | own_texts], sort_keys=True)
    return f"{study.picture_hash}-{hashlib.sha256(content.encode()).hexdigest()[:6]}"
