"""The Fixation Bank paper's Figures 5 to 7, on raw maps.

python benchmarks/paper_bank.py --write    on hevc and, for transfer, sfu
python benchmarks/paper_bank.py DIEM CRCNS --paper-protocol --bank B --regression R

B and R are model files that `gazecast fit` made from the training clips.
"""

from functools import partial
from pathlib import Path

import harness

import numpy as np
from matplotlib.figure import Figure
from score_cache import Field, held_out, label, number, outline, parser, study_named, with_interval
from tables import markdown

from gazecast.evaluation import HUMAN
from gazecast.evaluation.human_map import blurred_counts
from gazecast.evaluation.truth import PAPER_GRID
from gazecast.media.schedule import frames_shown_at
from gazecast.vision.resample import resize

DOCUMENTED = ["hevc", "sfu"]
RIVALS = ["aws", "gbvs", "judd", "pqft", "icl"]
RANKS = 8
MOST_FRAMES_SHOWN = 8
BLUE, GREY = "#2457d6", "#9aa4b5"


def human_map(clip, moment):
    return blurred_counts(*clip.cells(moment.fixations, PAPER_GRID), PAPER_GRID, (1, 1))


def peak(values):
    """x and y, in cells."""
    return np.array(np.unravel_index(values.argmax(), values.shape))[::-1] + 0.5


def weights_by_rank(bank, clips):
    """The mean weight of each frame's nearest blob to the human peak, its second nearest, ..."""
    frames = []
    for clip in clips:
        moments = clip.moments()
        explained = bank.explain_clip(clip.clip(), [moment.time_s for moment in moments])
        for moment, (_, explanation) in zip(moments, explained, strict=True):
            offsets = explanation.blobs.centre - peak(human_map(clip, moment))
            nearest = explanation.weights[np.argsort(np.hypot(*offsets.T))][:RANKS]
            frames.append(np.append(nearest, [np.nan] * (RANKS - len(nearest))))
    return np.nanmean(frames, axis=0).tolist()


def chi_squares(panel, model):
    return np.concatenate([row.moments["chi2"] for row in panel.rows(model)])


def figure_5(axes, panel, weights, bank, regression):
    ranks, histogram, by_clip = axes
    ranks.bar(range(1, RANKS + 1), weights, color=BLUE)
    ranks.set(xlabel="blob, by distance from the human peak", ylabel="mean weight")
    ranks.set_title(panel.title, loc="left")
    for model, colour in ((regression, GREY), (bank, BLUE)):
        bins = np.linspace(0, 1, 26)
        histogram.hist(chi_squares(panel, model), bins, color=colour, alpha=0.65, label=model)
    histogram.set(xlabel="chi-square distance from the human map", ylabel="frames")
    histogram.legend(frameon=False)
    by_clip.scatter(panel.values(regression, "sauc"), panel.values(bank, "sauc"), color=BLUE)
    by_clip.axline((0.5, 0.5), slope=1, color=GREY, linestyle="--")
    by_clip.locator_params(nbins=5)
    by_clip.set(xlabel=f"sAUC of {regression}, a dot a clip", ylabel=f"sAUC of {bank}")


def figure_6(axes, panel, bank):
    for plot, metric, title in zip(axes, ("sauc", "nss"), ("sAUC", "NSS"), strict=True):
        models = [model for model in panel.ranking(metric)[::-1] if model != HUMAN]
        mean, low, high = np.array([panel.gap_to_humans(model, metric) for model in models]).T
        colours = [BLUE if model == bank else GREY for model in models]
        plot.barh(models, mean, xerr=[mean - low, high - mean], color=colours, error_kw={"lw": 0.8})
        plot.set_title(f"{panel.study}: {title} gap to humans", loc="left", fontsize=10)
        plot.margins(y=0.01)


def figure_7(results, clips, path):
    """A column a clip; the frame with its human peak, the human map, then every model's."""
    clips = clips[:: -(-len(clips) // MOST_FRAMES_SHOWN)]
    names = ["frame", "humans", *results.entries]
    figure = Figure((1.5 * len(clips) + 1, 1.1 * len(names)), layout="constrained")
    grid = figure.subplots(
        len(names), len(clips), squeeze=False, subplot_kw={"xticks": [], "yticks": []}
    )
    for clip, column in zip(clips, grid.T, strict=True):
        moments = clip.moments()
        middle = moments[len(moments) // 2]
        shown = frames_shown_at(clip.clip(), [middle.time_s])
        frame = resize(next(frame.rgb((240, 320)) for frame, wanted in shown if wanted), (240, 320))
        human = human_map(clip, middle)
        maps = [entry.middle_maps[clip.name] for entry in results.entries.values()]
        for plot, picture in zip(column, [frame, human, *maps], strict=True):
            plot.imshow(picture, cmap="gray", extent=(0, 20, 15, 0))
            plot.plot(*peak(human), "^", color="limegreen", markersize=4)
        column[0].set_title(clip.path.stem, fontsize=8)
    for plot, name in zip(grid[:, 0], names, strict=True):
        plot.set_ylabel(name, rotation=0, ha="right", va="center")
    figure.savefig(path, dpi=100)


def against_regression(panel, weights, bank, regression):
    """A column of the summary table. The paper names this pair, so its tests are uncorrected."""
    closer = chi_squares(panel, bank) < chi_squares(panel, regression)
    cells = [f"{weights[0]:.2f}, {weights[-1]:.2f}", f"{closer.mean():.0%} of {len(closer)}"]
    for metric in ("sauc", "nss"):
        (test,) = panel.compare(metric, [(bank, regression)])
        cells += [with_interval(test.difference, 3), f"{test.wins}, p = {test.p:.2g}"]
    return cells


def gap_table(panel, bank):
    rivals = [(bank, model) for model in panel.models if model not in (bank, HUMAN)]
    tests = {m: {t.second: t for t in panel.compare(m, rivals)} for m in ("sauc", "nss")}
    rows = []
    for model in panel.ranking("nss"):
        row = [label(model)]
        for metric, digits in (("sauc", 3), ("nss", 2)):
            test = tests[metric].get(model)
            row += [
                number(panel.estimate(model, metric).mean, digits),
                "-"
                if model == HUMAN
                else with_interval(panel.gap_to_humans(model, metric), digits),
                f"{test.wins}, p = {test.p:.2g} ({test.p_corrected:.2g})" if test else "-",
            ]
        rows.append(row)
    wins = f"`{bank}` wins"
    header = [panel.title, "sAUC", "gap", wins, "NSS", "gap", wins]
    note = panel.too_few_for(len(rivals)) or ""
    print(markdown(header, rows), note, sep="\n")


def main():
    options = parser(__doc__)
    options.add_argument("studies", nargs="*", default=DOCUMENTED)
    options.add_argument("--paper-protocol", action="store_true", help="4:3, one frame in five")
    options.add_argument("--bank", default="bank", help="a name or a model file")
    options.add_argument("--regression", default="regression", help="a name or a model file")
    options.add_argument("--out", type=Path, default=Path("gazecast-out/papers"))
    options.set_defaults(models=RIVALS)
    chosen = options.parse_args()
    if chosen.write and (chosen.studies != DOCUMENTED or chosen.paper_protocol):
        options.error("the docs hold the results of the default studies and protocol only")
    chosen.models = list(dict.fromkeys([*chosen.models, chosen.bank, chosen.regression]))
    field, bank, regression = Field(chosen), Path(chosen.bank).stem, Path(chosen.regression).stem
    chosen.out.mkdir(parents=True, exist_ok=True)

    count = len(chosen.studies)
    five = Figure((11, 3.1 * count), layout="constrained")
    six = Figure((9, (0.9 + 0.2 * len(field.models)) * count), layout="constrained")
    rows = five.subplots(count, 3, squeeze=False), six.subplots(count, 2, squeeze=False)
    summary = {}
    for study, row_of_five, row_of_six in zip(map(study_named, chosen.studies), *rows, strict=True):
        results = field.results(study, paper_protocol=chosen.paper_protocol)
        panel = results.raw
        clips = held_out(study, paper_protocol=chosen.paper_protocol)
        clips = [clip for clip in clips if clip.name in panel.stimuli]
        about = outline(panel, [bank])
        weights = field.remembered("weights", bank, about, partial(weights_by_rank, clips=clips))
        figure_5(row_of_five, panel, weights, bank, regression)
        figure_6(row_of_six, panel, bank)
        figure_7(results, clips, chosen.out / f"figure-7-{study.name}.png")
        gap_table(panel, bank)
        summary[panel.title] = against_regression(panel, weights, bank, regression)

    measures = [
        f"mean weight of the nearest and the {RANKS}th nearest blob",
        "frames with a smaller chi-square than regression's",
        *(f"{m} {what}" for m in ("sAUC", "NSS") for what in ("gain over regression", "clips won")),
    ]
    table = zip(measures, *summary.values(), strict=True)
    harness.publish("papers.md", "bank-regression", [f"`{bank}`", *summary], table)
    # Figure 7 shows the studies' footage, so it never goes into the docs.
    for folder in [chosen.out, *[harness.DOCS / "img"] * chosen.write]:
        five.savefig(folder / "bank-figure-5.png", dpi=85)
        six.savefig(folder / "bank-figure-6.png", dpi=85)
    print(f"figures are in {chosen.out}")


if __name__ == "__main__":
    main()
