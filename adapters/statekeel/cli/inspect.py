"""Looking at machines in a browser."""

import click

from statekeel.cli.options import json_option, store_option


@click.command()
@click.option(
    "--machine",
    "names",
    metavar="MODULE:ATTRIBUTE",
    multiple=True,
    help="A machine or a system of your own. Give it once for each.",
)
@store_option
@click.option("--trace", metavar="FILE", help="Open a saved trace or simulation.")
@click.option(
    "--port", metavar="N", type=click.IntRange(0, 65_535), default=0, help="Default: a free one."
)
@json_option
def inspect(
    names: tuple[str, ...], store: str | None, trace: str | None, port: int, as_json: bool
) -> None:
    """See machines, streams and counterexamples in a browser.

    Serves on this computer alone, until Ctrl-C, and writes nothing to the store.

    \b
    Example:
      statekeel inspect --machine shop:ORDERS --store sqlite:///shop.db
    """
    import sys
    from collections.abc import Callable, Iterable, Mapping
    from contextlib import ExitStack

    from statekeel.cli.lookup import BUILT_IN, find_checkable, find_object, store_url
    from statekeel.cli.output import tell
    from statekeel.drivers import InputError
    from statekeel.extras import needing_extra
    from statekeel.host import connect
    from statekeel.host.urls import open_store
    from statekeel.inspector import Panel
    from statekeel.store import NoStore

    with needing_extra("inspect", "the inspector"):
        from statekeel.inspector.serving import open_browser, serve
        from statekeel.inspector.site import Site

    machines, views = [*map(find_checkable, names)], dict[type, Callable[..., Iterable[Panel]]]()
    for module in (name.partition(":")[0] for name in names if name not in BUILT_IN):
        if not isinstance(own := find_object(f"{module}:VIEWS", {}, "view") or {}, Mapping):
            raise InputError(f"VIEWS in {module} must be a dict, keyed by a state's class")
        views.update(own)

    with ExitStack() as stack:
        try:
            # Opening it in the usual way would migrate it, under the hosts that use it.
            db = stack.enter_context(
                connect(open_store(store_url(store), create=False, as_it_is=True))
            )
        except NoStore:
            if store_url(store, default=""):  # Only the default store may be missing.
                raise
            db = None

        def ready(root: str) -> None:
            url = f"{root}trace" if trace else root
            tell(as_json, {"url": url}, url, flush=True)
            if sys.stdout.isatty() and not as_json:
                stack.enter_context(open_browser(url))

        serve(Site(db, machines, views, trace), port, ready)
