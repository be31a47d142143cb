"""The workbench over HTTP, for the user's own browser alone."""

import logging
import mimetypes
import threading
import webbrowser
from typing import Any

from flask import Flask, Response, abort, jsonify, request
from waitress import create_server

from rulekit.errors import RulekitError
from rulekit.files.inputs import Inputs, Paths, read_options
from rulekit.messages import say, silenced
from rulekit.pipeline.loading import make_context
from rulekit.rules.patterns import RuleError
from rulekit.workbench.desk import Desk

_HOST = "127.0.0.1"
_ACTIONS = tuple(name for name in vars(Desk) if not name.startswith("_"))
_POLICY = "default-src 'self'; img-src data:; frame-ancestors 'none'; form-action 'none'"


def make_app(desk: Desk) -> Flask:
    # Windows' registry may call a script plain text, and browsers then refuse to run it.
    for suffix, kind in ((".js", "javascript"), (".css", "css"), (".html", "html")):
        mimetypes.add_type(f"text/{kind}", suffix)
    app = Flask(__name__)
    # A page elsewhere can point a name of its own at this address, but cannot fake the Host.
    app.config.update(TRUSTED_HOSTS=[_HOST, "localhost"], MAX_CONTENT_LENGTH=2**25)
    lock = threading.Lock()

    @app.before_request
    def refuse_other_origins() -> None:
        if request.origin not in (None, request.host_url.rstrip("/")):
            abort(403)

    @app.after_request
    def confine(response: Response) -> Response:
        response.headers["Content-Security-Policy"] = _POLICY
        response.headers["X-Content-Type-Options"] = "nosniff"
        response.headers["Cache-Control"] = "no-store"
        return response

    @app.get("/")
    def page() -> Response:
        return app.send_static_file("index.html")

    @app.post(f"/api/<any{_ACTIONS}:action>")
    def act(action: str) -> Any:
        arguments = request.get_json()
        try:
            # The page shows each warning, which would otherwise be printed at every keystroke.
            with lock, silenced():
                return jsonify(getattr(desk, action)(**arguments))
        except RuleError as error:
            return jsonify(error=error.reason, **error.place._asdict())
        except (RulekitError, OSError) as error:
            return jsonify(error=str(error))
        except (TypeError, LookupError, AttributeError) as error:
            return jsonify(error=f"The request does not fit '{action}': {error!r}"), 400

    return app


def serve(
    inputs: Paths = (),
    *,
    port: int = 0,
    browser: bool = True,
    workers: int | None = None,
    **settings: Any,
) -> None:
    """Serve the workbench on the loopback address until interrupted."""
    options = read_options(settings)
    context = make_context(**settings)
    if context.settings.preset == "learned":
        raise RulekitError("the preset 'learned' runs no rule. Choose 'default' or 'rules'.")
    desk = Desk(context, Inputs(inputs, options, context.plugins) if inputs else None, workers)
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # requests take turns by design
    server = create_server(make_app(desk), host=_HOST, port=port)
    address = f"http://{_HOST}:{server.effective_port}/"
    say(f"The workbench is at {address} (Ctrl-C stops it).")
    if browser:
        threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
    server.run()
