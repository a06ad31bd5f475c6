"""Benchmarks print Markdown, which `figures.py` puts into the page of figures."""


def table(header, rows):
    lines = [header, ["---"] * len(header), *rows]
    print("", *("| " + " | ".join(map(str, line)) + " |" for line in lines), "", sep="\n", flush=True)


def rate(result):
    low, high = (100 * end for end in result["interval"])
    return f"{result['win_rate']:.1%} ({low:.0f} to {high:.0f})"
