"""The `bookwheel` program, which joins the faces. Workers import this module too, so it loads nothing at the top."""


def main() -> None:
    try:
        from bookwheel.app.startup import prepare

        prepare()
        from bookwheel.app.cli import program

        program.run(program.build(program.Faces(open_app=_open_app, serve=_serve)))
    except KeyboardInterrupt:
        raise SystemExit(130) from None


def _open_app(is_demo: bool) -> None:
    from bookwheel.app.tui.launch import launch

    launch(is_demo=is_demo)


def _serve() -> None:
    from bookwheel.app.mcp.server import serve

    serve()
