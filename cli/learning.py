"""The commands that use patterns as features."""

import json
import shlex
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

import graphdb_fas as fasdb
from graphdb_fas.errors import OptionError
from graphdb_fas.learn.options import EvaluationOptions
from graphdb_fas.model.declared import flag
from graphdb_fas.model.options import MiningOptions
from graphdb_fas.progress_display import say
from graphdb_fas.reading_options import ReadingOptions, refuse_reading_options

from .parameters import STOPPED_EARLY, RunName, Scheduler, with_options
from .printing import print_table

if TYPE_CHECKING:
    from graphdb_fas.learn.results import Evaluation

_SHOWN_SETTINGS = ("classifier", "c", "score", "top", "min_support", "min_count", "max_edges")

app = typer.Typer()


@app.command()
@with_options(EvaluationOptions, MiningOptions, ReadingOptions)
def evaluate(
    name: Annotated[str | None, typer.Argument(metavar="NAME", help="A stored collection.")] = None,
    file: Annotated[Path | None, typer.Option(help="Read this file, with no database.")] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object.")] = False,
    report: Annotated[Path | None, typer.Option(help="Also write an HTML report.")] = None,
    scheduler: Scheduler = None,
    **options: Any,
) -> None:
    """Measure how well patterns predict the classes of unseen graphs.

    Example: fasdb evaluate brains --score hsic --top 300 --max-edges 3 --positive ASD
    """
    options |= {"report": report, "scheduler": scheduler}
    if (name is None) == (file is None):
        raise OptionError("Give either a collection's name or --file PATH.")
    try:
        if file is not None:
            evaluation = fasdb.evaluate(file, **options)
        else:
            refuse_reading_options(options)
            with fasdb.Database() as database:
                evaluation = database.evaluate(str(name), **options)
    except fasdb.IncompleteSearchError as error:
        say(f"Error: {error}")
        raise typer.Exit(STOPPED_EARLY) from None
    if as_json:
        print(json.dumps(evaluation.summary()))
    else:
        _show(evaluation)
    if report is not None:
        say(f"Wrote {report.absolute().as_uri()}")


@app.command()
@with_options(ReadingOptions)
def features(
    run: RunName,
    output: Annotated[Path, typer.Option(help="The .csv or .npz file to write.")] = Path(
        "features.csv"
    ),
    collection: Annotated[
        str | None, typer.Option(help="Take the graphs of this stored collection.")
    ] = None,
    file: Annotated[Path | None, typer.Option(help="Take the graphs of this file.")] = None,
    counts: Annotated[bool, typer.Option("--counts", help="Count occurrences.")] = False,
    **reading: Any,
) -> None:
    """Write a matrix with a row for each graph and a column for each pattern of a run.

    Example: fasdb features motifs --file new.jsonl --output features.csv
    """
    with fasdb.Database() as database:
        matrix = database.features(
            run, collection=collection, graphs=file, counts=counts, output=output, **reading
        )
    say("Wrote {}: {:,} graphs × {:,} patterns.".format(output, *matrix.values.shape))


def _show(evaluation: "Evaluation") -> None:
    from graphdb_fas.learn.results import METRICS

    settings, own = evaluation.settings, evaluation.methods[0]
    sizes = zip(evaluation.class_sizes, evaluation.classes, strict=True)
    used = [(flag(key), str(settings[key])) for key in _SHOWN_SETTINGS if settings[key] is not None]
    say(
        f"Tested {', '.join(f'{size:,} {name}' for size, name in sizes)} in "
        f"{evaluation.fold_count} folds ({evaluation.seconds:.1f} s), with "
        f"{shlex.join(word for pair in used for word in pair)}."
    )
    if settings["shuffle_classes"]:
        say("The classes were shuffled, so this is chance level.")
    if settings["compare"]:
        _show_comparison(evaluation)
    whole = [method for method in evaluation.methods[1:] if method.top is None]
    print_table(
        ["method", "patterns", *METRICS.values()],
        (
            [method.name, f"{method.pattern_count:,.0f}"]
            + [str(getattr(method, metric) or "-") for metric in METRICS]
            for method in (own, *whole, evaluation.majority)
        ),
    )
    f1 = "the mean over the classes" if evaluation.positive is None else repr(evaluation.positive)
    say(f"Each figure is a mean ± standard deviation over the folds. F1 is for {f1}.")
    if (own.predictions == evaluation.majority.predictions).all():
        say("Every prediction is the majority class. Try a higher --c, or more patterns.")


def _show_comparison(evaluation: "Evaluation") -> None:
    accuracies: dict[str, dict[int, str]] = {}
    for method in evaluation.methods:
        if method.top is not None:
            accuracies.setdefault(method.name, {})[method.top] = str(method.accuracy)
    tops = sorted(accuracies[evaluation.methods[0].name])
    print_table(
        ["accuracy of", *(f"top {top:,}" for top in tops)],
        ([name, *map(row.__getitem__, tops)] for name, row in accuracies.items()),
    )
    print()
    say("The best of so many figures flatters its method. Choose on other data than you report.")
