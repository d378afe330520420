"""The difference between two shares of people, by Miettinen and Nurminen's (1985) score test and its interval.

The interval in statsmodels 0.15 differs from Newcombe's (1998) worked examples, and fails when a share is 0 or 1.

The test is less exact where hardly anyone has the event.
"""

from math import inf, sqrt

from scipy.optimize import brentq, minimize_scalar
from scipy.special import ndtr, ndtri, xlog1py, xlogy

from study_protocol.analysis.statistics.comparison import Row

_EDGE = 1e-9


def risk_difference(events: int, n: int, reference_events: int, reference_n: int) -> Row:
    if not (n and reference_n):
        return {"note": "No test, since it needs people with a value in each arm."}
    found, everyone = events / n - reference_events / reference_n, n + reference_n

    def z(difference: float) -> float:
        def misfit(theirs: float) -> float:
            groups = (events, n, theirs + difference), (reference_events, reference_n, theirs)
            return -sum(float(xlogy(k, share) + xlog1py(size - k, -share)) for k, size, share in groups)

        bounds = max(0, -difference), min(1, 1 - difference)
        theirs = float(minimize_scalar(misfit, bounds=bounds, method="bounded", options={"xatol": 1e-10}).x)
        ours = theirs + difference
        variance = (ours * (1 - ours) / n + theirs * (1 - theirs) / reference_n) * everyone / (everyone - 1)
        return (found - difference) / sqrt(variance) if variance > 0 else inf * (found - difference)

    def limit(side: int) -> float:
        if side * found > 1 - _EDGE:
            return side
        inside, edge = found + side * _EDGE, side * (1 - _EDGE)
        return float(brentq(lambda each: abs(z(each)) - float(ndtri(0.975)), inside, edge, xtol=1e-8))

    p = 2 * float(ndtr(-abs(z(0)))) if found else 1.0
    return {"difference": found, "ci_low": limit(-1), "ci_high": limit(1), "p": p}
