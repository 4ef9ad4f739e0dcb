"""`dorobeth grammar`"""

from collections import defaultdict
from functools import partial
from pathlib import Path
from typing import Any

import click

from dorobeth.cli.options import Function, Given, flags, format_flag, picked
from dorobeth.cli.output import print_lines, print_sample
from dorobeth.errors import OptionError, SourceError
from dorobeth.grammar.grammar import ORIGIN, Choosing, Grammar, Setup, examples
from dorobeth.making.options import Drawing, Shaping


def assignments(ctx: click.Context, param: click.Parameter, given: tuple[str, ...]) -> Any:
    """("elf=elves.txt",) -> [("elf", "elves.txt")]"""
    pairs = [each.partition("=") for each in given]
    for name, equals, _ in pairs:
        if not (name.strip() and equals):
            raise click.BadParameter(f"write {param.metavar}.")
    return [(name.strip(), value) for name, _, value in pairs]


def setup_flags(function: Function) -> Function:
    """For commands that run rules."""
    bind = partial(click.option, multiple=True, metavar="SYMBOL=SOURCE", callback=assignments)
    for add in (
        flags(Drawing, Shaping, only=["seed", "encoding"]),
        flags(Choosing),
        bind("--text", help="Back a symbol with prose, or a saved model of text."),
        bind("--names", help="Back a symbol with a list of names, or a saved model of them."),
    ):
        function = add(function)
    return function


def setup_of(given: Given) -> Setup:
    """Sources that are given for the same symbol are pooled."""
    import dorobeth

    models = {}
    for option, maker in (("names", "Names"), ("text", "Text")):
        sources = defaultdict(list)
        for symbol, source in given[option]:
            sources[symbol].append(source)
        for symbol, own in sources.items():
            if symbol in models:
                raise OptionError(f'"{symbol}" is given to both --names and --text; drop one.')
            try:
                model = getattr(dorobeth, maker).from_files(own, encoding=given["encoding"])
            except SourceError as error:
                way = " Give that option to `dorobeth train`, and bind the model that it saves."
                raise SourceError(str(error) + way * ("--column" in str(error))) from None
            models[symbol] = model
    return Setup(models=models) | picked(Choosing, given)


@click.command("grammar")
@click.argument("rules")
@click.option("-n", type=int, help="How many results. [default: 5]")
@click.option("--rule", default=ORIGIN, help=f"A symbol, or a rule, to expand. [default: {ORIGIN}]")
@click.option("--unique", is_flag=True, help="Give no result twice.")
@click.option("--show", is_flag=True, help="Print an example grammar's JSON, instead.")
@setup_flags
@format_flag("csv")
def command(rules: str, n: int | None, rule: str, unique: bool, form: str, **given: Any) -> None:
    """Expand production rules, written in Tracery's JSON format.

    RULES is a file, - for standard input, or an example: bookshop, quest or tavern. Rules may use
    #full_name#, #first_name#, #last_name#, #place#, #title#, #sentence#, #paragraph#,
    #number(1,6)# and #date(2020-01-01,2024-12-31)#.

    \b
    Examples:
      dorobeth grammar tavern
      dorobeth grammar quest --show > mine.json
      dorobeth grammar mine.json -n 20 --names elf=elves.txt --distinct tool
    """
    example = None if Path(rules).is_file() else examples().get(rules)
    if given["show"]:
        if not example:
            raise OptionError(f"--show prints an example: {', '.join(examples())}.", option="show")
        print_lines(example.read_text("utf-8").splitlines())
        return
    encoding = "utf-8" if example else given["encoding"]
    grammar = Grammar.from_file(example or rules, encoding, **setup_of(given))
    rule = rule if "#" in rule else f"#{rule}#"
    sample = partial(grammar.sample, rule=rule, seed=given["seed"], unique=unique)
    print_sample(sample, n, 5, "text", form)
