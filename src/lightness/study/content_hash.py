"""The ``study_hash`` of a trial file."""

import hashlib
import json
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from lightness.study.study import Study


def content_hash(study: "Study") -> str:
    """The pictures' hash, then one of all else that a participant sees or does."""
    shown: dict[str, Any] = {
        "task": True,
        "session": True,
        study.task: True,
        "display": {"gamma"},
        "online": {"screen_size", "gamma"},
        "stimuli": {"__all__": {"name", "width_deg"}},
    }
    content = [study.settings.model_dump(mode="json", include=shown), study.texts]
    rest = hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()[:6]
    return f"{study.picture_hash}-{rest}"
