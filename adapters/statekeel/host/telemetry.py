"""Whether the application uses OpenTelemetry. Until it does, nothing of that is imported."""

import logging
import sys
from functools import lru_cache
from typing import TYPE_CHECKING, Final

if TYPE_CHECKING:
    from statekeel.host.otel import Instruments

_logger: Final = logging.getLogger("statekeel")


def instruments() -> "Instruments | None":
    """Ours, if the application has set a global provider of tracers or of meters."""
    if "opentelemetry" not in sys.modules:
        return None
    # Many libraries import the API and leave it unused. Its public way to ask would cost every
    # command a tenth more. If these names change, it counts as in use, which is only slower.
    traces = sys.modules.get("opentelemetry.trace")
    metrics = sys.modules.get("opentelemetry.metrics._internal")
    tracers = traces and getattr(traces, "_TRACER_PROVIDER", True)
    meters = metrics and getattr(metrics, "_METER_PROVIDER", True)
    return _instruments(tracers, meters) if tracers or meters else None


@lru_cache(1)
def _instruments(*providers: object) -> "Instruments | None":
    try:
        from statekeel.host.otel import Instruments

        return Instruments()
    except (ImportError, TypeError):
        _logger.warning("this OpenTelemetry is too old to use: install statekeel[opentelemetry]")
        return None
