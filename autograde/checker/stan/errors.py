"""Stan's own errors, in plain words and at their line."""

import re
from dataclasses import replace

from autograde.checker.stan.statements import line_of
from autograde.checker.verdict import Verdict, failed

# The mistake's name, a pattern for the end of stanc's message, and what to say.
UNREADABLE = [
    (
        "unknown_name",
        r'Identifier "(\w+)" not in scope',
        "`{0}` is not declared there. It is misspelt, declared further down, or declared in a "
        "block whose variables this one cannot see.",
    ),
    ("declared_twice", r'Identifier "(\w+)" is already in use', "`{0}` is declared twice."),
    ("reserved_name", r"reserved (?:key)?word", "That name is one of Stan's own words."),
    (
        "old_array_syntax",
        r"old array syntax",
        "An array's size goes before its type, after the word `array`.",
    ),
    (
        "semicolon_missing",
        r'";" expected|Expected (?:either )?";"|or a terminating .* or ";"',
        "A statement is not finished. Look for a missing `;`, comma or bracket, there or on the "
        "line before.",
    ),
    (
        "bar_missing",
        r"require a vertical bar",
        "A density function takes `|`, and not a comma, after its first argument.",
    ),
    (
        "density_for_mass",
        r'Function "(\w+)" is not implemented for distribution',
        "There is no `{0}`: counts have an `_lpmf`, and continuous values an `_lpdf`.",
    ),
    (
        "suffix_after_tilde",
        r"distribution without its",
        "After `~` a distribution goes by its bare name, with no `_lpdf` or `_lpmf`.",
    ),
    (
        "unknown_distribution",
        r'looking for distribution "(\w+)"',
        "Stan has no distribution called `{0}`.",
    ),
    (
        "unknown_function",
        r'undeclared identifier "(\w+)"',
        "Stan has no function called `{0}`. Except after `~`, a distribution's name needs an "
        "ending: `_rng` for a draw, and `_lpdf` or `_lpmf` for a log density.",
    ),
    (
        "index_type",
        r"Index must be of type",
        "An index has to be an `int`, or an array of them. Check how this one is declared.",
    ),
    (
        "rng_outside_generated",
        r"Random number generators are only allowed",
        "An `_rng` function draws a number, which cannot happen in this block. The `model` "
        "block only adds up a log density.",
    ),
    (
        "tilde_outside_model",
        r"Target can only be accessed",
        "`~` and `target +=` add to the log density, and belong in the `model` block. They draw "
        "nothing: for a random value, call an `_rng` function.",
    ),
    (
        "assigned_elsewhere",
        r'Cannot assign to global variable "(\w+)"',
        "`{0}` belongs to another block, and cannot be given a value here.",
    ),
    ("integer_parameter", r"[Pp]arameters cannot be integers", "A parameter cannot be an `int`."),
    (
        "bound_on_local",
        r"not supported in local",
        "A variable inside the `model` block or a loop takes a plain type, with no bounds.",
    ),
    (
        "argument_count",
        r'supplied to function "(\w+)".*?Expected \d+ arguments? but found',
        "`{0}` is given too many or too few arguments.",
    ),
    (
        "argument_type",
        r'supplied to function "(\w+)".*?The (\w+) argument must be (.*?) but got ([^\n]*)',
        "`{0}` cannot take the type `{3}` as its {1} value, counting any on the left of `~`. "
        "Check the order of the arguments, and how each is declared.",
    ),
    (
        "operand_type",
        r"supplied to infix operator (\S+?)\.\s",
        "`{0}` does not work on these two types. Arithmetic needs vectors, not arrays, and between "
        "two vectors it takes a dot to go element by element.",
    ),
    (
        "assignment_type",
        r"matching the destination \((.*?)\).*?found type ([^\n]*)\.",
        "A value of type `{1}` is put into a variable of type `{0}`.",
    ),
    ("invalid_character", r"Invalid character", "Stan has no such symbol. Comments start `//`."),
]


def unreadable(error: str) -> Verdict:
    place = re.search(r"error in line (\d+)", error)
    line = int(place[1]) if place else None
    verdict = failed(f"This is not valid Stan yet{f', in line {line}' if line else ''}.")
    cause = failed("Stan's own message is below.", mistake="stan_syntax")
    for name, like, words in UNREADABLE:
        if found := re.search(like, error.rpartition("-----")[2], re.S):
            cause = failed(words.format(*filter(None, found.groups())), mistake=name)
            break
    details = {"Stan says": error.partition("Available signatures")[0].strip()}
    return replace(verdict.then(cause), mistake=cause.mistake, line=line, details=details)


def undefined(quantity: str) -> Verdict:
    return failed(f"The program does not define `{quantity}`.", mistake="quantity_missing")


def uncompiled(error: Exception) -> Verdict:
    return Verdict("unjudged", f"This program needs CmdStan to be checked. {error}")


def unfit(error: str, text: str) -> Verdict:
    """For a valid program that cannot take the task's data, or stops on them."""
    verdict = replace(
        failed("This is valid Stan, but it does not fit the task."), details={"Problem": error}
    )
    if "out of bounds" in error:
        words = "It asks for an element that is not there. Stan counts from 1, up to the size."
        return replace(verdict.then(failed(words)), mistake="index_out_of_range")
    for name in re.findall(r"(?:parameter |name=|variable |data |: )(\w+)", error):
        if line := line_of(name, text):
            words = f"The type, size or bounds of `{name}`, in line {line}, are not the task's."
            return replace(verdict.then(failed(words)), mistake="wrong_declaration", line=line)
    return verdict
