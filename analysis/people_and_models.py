"""Real people's data from two papers beside some models: the picture in the README.

python analysis/people_and_models.py [models, as for --models]
"""

import sys
from pathlib import Path

import matplotlib.pyplot as plt

import lightness
from lightness.scoring.sizes import best_scale

OUT = Path("results/people-and-models.png")
COLOURS = ["#d95f02", "#2166ac", "#1b9e77", "#7570b3"]


def scaled_effects(scores, model):
    """Models have units of their own, so each gets one factor for a whole study."""
    effects = scores.effects.loc[model, "effect"]
    return effects * best_scale(effects, scores.human.means)


def legend_text(scores, model):
    fitted = ", fitted to these" if model in scores.fitted else ""
    return f"{model}{fitted}: r = {scores.table.at[model, 'r']:.2f}".replace("= -", "= −")


models = sys.argv[1] if sys.argv[1:] else "flodog,hybrid"
betz, survey = (lightness.score(study, models) for study in ("betz-2015", "kobayashi-shapiro-1"))
plt.rcParams |= {"font.size": 9, "axes.spines.top": False, "axes.spines.right": False}
figure = plt.figure(figsize=(10, 3.7), layout="constrained")
left, right = figure.subfigures(1, 2, width_ratios=[2.1, 1])

left.suptitle("White's illusion in noise: 11 observers of Betz et al. (2015)", weight="bold")
axes = left.subplots(1, 3, sharey=True)
conditions = betz.study.conditions.loc[betz.human.means.index]
for ax, (grating_cpd, rows) in zip(axes, conditions.groupby("grating_cpd"), strict=True):
    noise_cpd, limits = rows["noise_cpd"], betz.human.limits.loc[rows.index]
    ax.axhline(0, color="0.7", linewidth=0.7)
    ax.fill_between(noise_cpd, limits["low"], limits["high"], color="0.88")
    ax.plot(noise_cpd, betz.human.means[rows.index], "ko-", ms=4, label="people, 95% interval")
    for model, colour in zip(betz.table.index, COLOURS, strict=False):
        effects = scaled_effects(betz, model)[rows.index]
        ax.plot(noise_cpd, effects, color=colour, label=legend_text(betz, model))
    ax.set(xscale="log", xlabel="Noise (c/deg)")
    ax.set_title(f"Grating of {grating_cpd} c/deg", size=9)
    ax.set_xticks([1, 3, 9], ["1", "3", "9"])
    ax.minorticks_off()
axes[0].set_ylabel("Illusion (cd/m²)")
left.legend(
    *axes[0].get_legend_handles_labels(), loc="outside lower center", ncols=2, frameon=False
)

right.suptitle("26 illusions: 219 observers of\nKobayashi & Shapiro (2025)", weight="bold")
ax = right.subplots()
ax.axline((0, 0), slope=1, color="0.7", linewidth=0.7, linestyle="--")
ax.axhline(0, color="0.7", linewidth=0.7)
for model, colour in zip(survey.table.index, COLOURS, strict=False):
    effects = scaled_effects(survey, model)
    ax.plot(survey.human.means, effects, "o", color=colour, ms=4, label=legend_text(survey, model))
ax.set(xlabel="People (luminance × 255)", ylabel="Model, scaled")
right.legend(loc="outside lower center", frameon=False)

OUT.parent.mkdir(exist_ok=True)
figure.savefig(OUT, dpi=110)
print(f"See {OUT}")
