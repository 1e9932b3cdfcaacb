"""The files of the browser runner for one study: the page, its modules, a plan and grey PNGs."""

import io
import json
from pathlib import Path
from typing import Any

from PIL import Image

from lightness.data import schema
from lightness.data.spreadsheet import FORMULA
from lightness.experiments import machine, scene
from lightness.experiments.lab.session import LONGEST_ID
from lightness.experiments.layout import Layout
from lightness.experiments.schedule import TWIN_GAP, design_for

WEB = Path(__file__).parent
FOLDER = "lightness"  # within the site; it holds all but index.html


def web_plan(layout: Layout, backend: str) -> dict[str, Any]:
    """All that the runner needs but a seed. ``backend`` is pavlovia or preview."""
    study, design = layout.study, design_for(layout.study)
    settings = study.settings
    return {
        "backend": backend,
        "title": settings.title or study.name,
        "texts": study.texts,
        "session": settings.session.model_dump(),
        "online": settings.online.model_dump(),
        "facts": layout.facts(),
        "columns": schema.NAMES,
        "freeText": schema.FREE_TEXT,
        "formula": f"^{FORMULA}",
        "longestId": LONGEST_ID,
        "twinGap": TWIN_GAP,
        "dotMs": machine.DOT_MS,
        "levels": [str(level) for level in design.levels],
        "starts": design.starts,
        "levelCodes": layout.level_codes,
        "background": layout.background,
        "dotColours": {"adjustment": scene.RED, "single": scene.GREEN, "pair": scene.GREEN},
        "patch": {"x": -settings.adjustment.patch_offset, "size": settings.adjustment.patch_size},
        "imageHeight": layout.image_height,
        "nominalDeg": layout.nominal_deg,
        "widthNeeded": layout.width_needed,
        "pixelsNeeded": layout.pixels_needed,
        "images": [
            {"name": name, "file": f"images/{number}.png", "sum": int(image.sum(dtype=int))}
            for number, (name, image) in enumerate(layout.images.items())
        ],
        "blocks": [
            [
                {
                    "kind": t.kind,
                    "columns": t.columns,
                    "panels": [p._asdict() for p in layout.panels(t)],
                }
                for t in block
            ]
            for block in design.blocks
        ],
    }


def site_files(layout: Layout, backend: str) -> dict[str, bytes]:
    """The site's content by path. No user's text goes into a file name or into markup."""
    layout.check_display()
    plan = web_plan(layout, backend)
    files = {
        f"{FOLDER}/{path.name}": path.read_bytes()
        for path in WEB.iterdir()
        if path.suffix in (".js", ".css")
    }
    files["index.html"] = (WEB / "index.html").read_bytes()
    files[f"{FOLDER}/plan.json"] = json.dumps(plan, separators=(",", ":")).encode()
    for entry, image in zip(plan["images"], layout.images.values(), strict=True):
        png = io.BytesIO()
        Image.fromarray(image).save(png, "png")
        files[f"{FOLDER}/{entry['file']}"] = png.getvalue()
    return files
