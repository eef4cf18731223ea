"""Read the command line, and pass each command to the file that does the work."""

import argparse
import io
import sys
from pathlib import Path

OPEN = "Copy the lessons to a folder and start JupyterLab there. No file is ever overwritten."
UPDATE = "Bring your copies of the lessons up to date. Your work and the old files are kept."
CHECK = "Run notebooks and print, for each exercise, passed, failed or not attempted."
CAUTION = """This runs the notebooks' code, with your rights: check only what you trust.
Exit status: 0 if every exercise passed, 1 if not, 2 if a file could not be checked."""
EXPORT = "Write the lessons, or your notebooks, as web pages that need no kernel or network."


def seconds(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError("give a whole number of seconds, 1 or more")
    return int(text)


def parser() -> argparse.ArgumentParser:
    linedu = argparse.ArgumentParser("linedu", description="The default command is `open`.")
    add = linedu.add_subparsers(dest="command", required=True).add_parser

    option = add("open", help=OPEN, description=OPEN).add_argument
    option("folder", metavar="DIR", nargs="?", type=Path, help="default: my-lessons")
    option("--no-launch", action="store_true", help="only copy")
    option("--no-solutions", action="store_true", help="leave out the solution cells")

    option = add("update", help=UPDATE, description=UPDATE).add_argument
    option("folder", metavar="DIR", nargs="?", type=Path, help="default: my-lessons")

    option = add("check", help=CHECK, description=CHECK, epilog=CAUTION).add_argument
    option("notebooks", metavar="NOTEBOOK", nargs="+", help="a file, a folder or a pattern")
    option("--csv", metavar="FILE", type=Path, help="write a row for each notebook to this file")
    option("--exercises", metavar="FILE", type=Path, help="grade this Python file's exercises")
    option("--timeout", type=seconds, default=60, help="seconds for a cell (default: %(default)s)")

    option = add("export", help=EXPORT, description=EXPORT).add_argument
    option("folder", metavar="DIR", type=Path)
    option("notebooks", metavar="NOTEBOOK", nargs="*", type=Path, default=[], help="default: all")
    option("--no-solutions", action="store_true", help="leave out the solution cells")
    return linedu


def run(options: argparse.Namespace) -> int:
    # These imports take seconds. Here, Ctrl+C can end them quietly, and --help does not wait.
    if options.command == "check":
        from linedu.command.check import check_notebooks

        return check_notebooks(options.notebooks, options.timeout, options.exercises, options.csv)
    if options.command == "export":
        from linedu.command.export import export

        export(options.folder, options.notebooks, solutions=not options.no_solutions)
        return 0
    from linedu.command.copies import copy_course, default_folder, update
    from linedu.command.launch import launch

    folder = (options.folder or default_folder()).absolute()
    if options.command == "update":
        update(folder)
    else:
        copy_course(folder, solutions=not options.no_solutions)
        if not options.no_launch:
            launch(folder)
    return 0


def main(arguments: list[str] | None = None) -> int:
    arguments = sys.argv[1:] if arguments is None else arguments
    if not arguments or arguments[0].startswith("--") and arguments[0] != "--help":
        arguments = ["open", *arguments]
    options = parser().parse_args(arguments)
    if isinstance(sys.stdout, io.TextIOWrapper):  # a log on Windows may have no γ or ≤
        sys.stdout.reconfigure(errors="backslashreplace", line_buffering=True)
    try:
        return run(options)
    except (OSError, ValueError) as error:
        print(f"linedu: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
