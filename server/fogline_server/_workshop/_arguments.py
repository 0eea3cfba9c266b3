"""Arguments that several commands share."""

from pathlib import Path
from typing import Annotated

import typer

ScenarioName = Annotated[str, typer.Argument(metavar="SCENARIO", help="A scenario file, or a bundled scenario's name.")]
Spreadsheet = Annotated[Path, typer.Argument(metavar="SHEET", help="The file to write: .csv, .tsv or .xlsx.")]
RecordFile = Annotated[Path, typer.Argument(metavar="RECORD", help="A battle's record, from `fogline gm export`.")]
Force = Annotated[bool, typer.Option("--force", help="Replace the file if it exists.")]
OneFaction = Annotated[str | None, typer.Option("--faction", help="Only this faction's units.")]
