"""The command line. Commands import the librarian inside their bodies, so that --help stays quick."""
