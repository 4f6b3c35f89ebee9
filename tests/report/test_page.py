import html
import re
import subprocess
from dataclasses import replace

import numpy as np
import pytest

from graphdb_fas.errors import OptionError
from graphdb_fas.model.options import MiningOptions
from graphdb_fas.model.result import StopReason
from graphdb_fas.model.substitutions import Substitutions
from graphdb_fas.report import Highlight, Source, contents, render_report, repeating
from graphdb_fas.wording import percent

FOUND = [
    ("AB", [(0, 1, "rare")], [0]),
    ("AB", [(0, 1, "common")], [0, 1, 2, 3]),
    ("AB", [(0, 1, "middling")], [0, 1, 3]),
]


def page_of(result, highlights=(), limit=500, **known):
    source = Source(**known)
    return render_report(
        result, run="r1", collection="c1", source=source, highlights=highlights, limit=limit
    )


def text_of(result, **choices):
    """What shows without the script."""
    markup = r"(?s)<(style|script).*?</\1>|<[^>]*>"
    return " ".join(html.unescape(re.sub(markup, " ", page_of(result, **choices))).split())


def edge_labels(text):
    return re.findall(r"rare|common|middling", text)


def test_patterns_come_best_first_with_their_facts(result_of):
    result = result_of(FOUND)
    text = text_of(result, edge_count=1234)
    assert edge_labels(text) == ["common", "middling", "rare"]
    assert "#2 75% support 3 graphs" in text
    assert "Graphs 4, undirected Edges 1,234" in text
    assert "holds all 3 of the run" in text
    assert "The search is complete" in text


def test_a_page_says_how_many_patterns_it_holds(result_of):
    text = text_of(result_of(FOUND), limit=2)
    assert edge_labels(text) == ["common", "middling"]
    assert "holds 2 of the run's 3 patterns" in text


def test_a_highlight_comes_first_whatever_its_rank(result_of):
    result = result_of(FOUND)
    text = text_of(result, limit=2, highlights=[Highlight(result.patterns[0].id, "Look", "Why.")])
    assert edge_labels(text) == ["rare", "common", "rare"]
    assert "Look Why. #3 25% support" in text


def test_a_highlight_that_the_run_lacks_is_left_out_with_a_warning(result_of, caplog):
    assert "Look" not in text_of(result_of(FOUND), highlights=[Highlight("0" * 32, "Look", "")])
    assert "'Look' is left out" in caplog.text


def test_shares_are_of_each_class(result_of):
    text = text_of(result_of(FOUND), classes=["b", "a", "a", None])
    assert "Classes a (2), b (1), no class (1)" in text
    assert "middling A B a 50% b 100% no class 100%" in text


def test_of_many_classes_the_largest_are_named(result_of):
    classes = [f"class{n}" for n in [*range(30), 29]]
    result = result_of(FOUND, graph_count=31)
    assert "Classes 30; each pattern is counted in the 12 largest" in text_of(
        result, classes=classes
    )
    named = set(re.findall(r"class\d+", page_of(result, classes=classes)))
    assert len(named) == 12
    assert "class29" in named


def test_estimates_are_marked(result_of):
    result = result_of(FOUND)
    assert "No value is estimated" in text_of(result)
    patterns = replace(result.patterns, estimated=np.array([True, False, False]))
    text = text_of(replace(result, patterns=patterns))
    assert "are estimates: those of 1 pattern" in text
    assert re.findall(r"≈ \d+%", text) == ["≈ 25%"]


def test_the_charts_count_all_patterns_not_only_those_held(result_of):
    found = [*FOUND, ("AB", [(0, 1, "x")] * 3, [0])]
    bars = re.findall(r"<title>((?:edges|support) .*?)</title>", page_of(result_of(found), limit=1))
    assert bars == [
        "edges 1: 3 patterns",
        "edges 3: 1 pattern",
        "support 25% to 27.5%: 2 patterns",
        "support 75% to 77.5%: 1 pattern",
        "support 97.5% to 100%: 1 pattern",
    ]


def test_a_page_stops_at_its_budget_and_says_what_it_holds(result_of, data_of, monkeypatch):
    monkeypatch.setattr(contents, "MOST_BYTES", 300_000)
    page = page_of(result_of([([f"{n}é" * 999, "B"], [(0, 1, "")], [0]) for n in range(99)]))
    assert 250_000 < len(page.encode()) < 300_000
    assert f"<b>{len(data_of(page))} of the run's 99 patterns" in page


@pytest.mark.parametrize("text", ["a b", "$(echo x)`echo y`;*", "it's", "-x", "a\n\x1b'\\é!"])
def test_a_shell_reads_the_command_as_it_was_meant(text):
    options = MiningOptions(score="hsic", top=3, positive=text, closed=True)
    command = repeating.command(text, options)
    assert command.isprintable()
    echo = 'fasdb() { printf "%s\\0" "$@"; }; '
    words = subprocess.check_output(["bash", "-c", echo + command]).decode().split("\0")[1:-1]
    flags = ["--closed", "--top", "3", "--score", "hsic", "--positive", text]
    assert words == ([*flags, "--", text] if text == "-x" else [text, *flags])


def test_settings_are_shown_with_their_tables(result_of):
    table = Substitutions.of({"A": {"B": 0.75}})
    options = MiningOptions(min_count=2, closed=True, tau=0.5, vertex_substitutions=table)
    text = text_of(result_of(FOUND, options=options))
    for fact in ("at least 50%", "--min-count 2", "--closed", "--tau 0.5", "1 pair", "A B 0.75"):
        assert fact in text


def test_a_table_that_is_cut_says_so(result_of):
    table = Substitutions.of({"A": {f"B{n}": 0.5 for n in range(999)}})
    options = MiningOptions(tau=0.5, vertex_substitutions=table)
    assert "999 pairs; the 400 most similar" in text_of(result_of(FOUND, options=options))


@pytest.mark.parametrize("reason", StopReason)
def test_an_incomplete_run_says_why(result_of, reason):
    text = text_of(result_of(FOUND, stopped=reason))
    assert "This run is incomplete" in text
    assert reason.split()[0] in text.partition("The search ")[2].partition(".")[0]
    assert "is complete" not in text


@pytest.mark.parametrize(
    ("outcome", "advice"),
    [
        (
            {"nearest_support": 0.0579},
            "10%, and the best has 5.8%. Mine again with --min-support 0.057 ",
        ),
        ({"nearest_support": 0.03}, "--min-support 0.03 "),
        ({}, "no pattern within the size limits"),
        ({"stopped": StopReason.TIME_LIMIT}, "stopped before it found one"),
    ],
)
def test_an_empty_run_says_what_to_do(result_of, outcome, advice):
    assert advice in text_of(result_of([], **outcome), classes="abab")


def test_classes_must_fit_the_graphs(result_of):
    with pytest.raises(OptionError, match="has 4 graphs"):
        text_of(result_of(FOUND), classes=["a"])


def test_a_share_is_never_rounded_to_none_or_all():
    shares = 0, 0.00004, 0.1, 0.256, 0.9999, 1 - 1e-12
    assert list(map(percent, shares)) == ["0%", "0.004%", "10%", "25.6%", ">99.9%", "100%"]
