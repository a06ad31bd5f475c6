"""A line for a series of games."""


def show(name, result, more=""):
    low, high = (100 * end for end in result["interval"])
    rate = f"{100 * result['win_rate']:5.1f}% ({low:.0f} to {high:.0f}) of {result['games']}"
    print(f"{name:44}{rate}  {more}", flush=True)


def parts(results):
    return ", ".join(f"{part['name']} {part['wins']}/{part['games']}" for part in results)
