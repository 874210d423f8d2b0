"""The common errors of Python, NumPy and SciPy, in plain words."""

import re

from autograde.checker.verdict import Verdict, fact

_BITWISE = r"ufunc 'bitwise_{0}'|unsupported operand type\(s\) for {1}"

# The mistake's name, a pattern for "Kind: message", and what to say. The first match wins. The
# words quote nothing from the error, which may hold grading's inputs.
KNOWN = [
    (
        "caret_for_power",
        _BITWISE.format("xor", r"\^"),
        "In Python `^` is not a power: it combines the bits of whole numbers.",
    ),
    (
        "conditions_without_brackets",
        _BITWISE.format("(and|or)", "[&|]"),
        "`&` and `|` bind more tightly than `<` and `>`, so each comparison needs brackets.",
    ),
    (
        "array_as_condition",
        r"truth value of an? (array|Series|DataFrame)",
        "A whole array is used where Python wants one `True` or `False`. `if`, `and`, `or`, "
        "`a < x < b` and the built-in `min` and `max` do not work element by element.",
    ),
    (
        "call_brackets_missing",
        r"'(builtin_function_or_method|method|function|numpy.ufunc|numpy._ArrayFunction\w+)'",
        "A function is used as if it were its result. It has to be called, with round brackets.",
    ),
    (
        "distribution_as_number",
        r"TypeError.*('rv_\w+_frozen'|'\w+_gen')",
        "A SciPy distribution is used as if it were a number. Ask it for a density, a "
        "probability or draws first.",
    ),
    (
        "density_for_mass",
        r"'(\w+_gen|rv_\w+)' object has no attribute '(log)?p[dm]f'",
        "SciPy gives counts a *mass* function and continuous values a *density*, under different "
        "names. This distribution has the other one.",
    ),
    (
        "none_used",
        r"'NoneType'",
        "A value here is `None`. It came from a function with no `return`, or from a method "
        "such as `sort` or `append`, which changes its object and returns nothing.",
    ),
    (
        "unknown_name",
        r"^NameError",
        "It uses a name that is not defined: a misspelling, a missing import, or a variable from "
        "a cell that has not been run.",
    ),
    (
        "used_before_set",
        r"^UnboundLocalError",
        "A variable is used before the function has given it a value.",
    ),
    (
        "indices_paired",
        r"indexing arrays could not be broadcast",
        "Two arrays in one index are paired element by element, and do not pick a block. Select "
        "the rows first, and then the columns.",
    ),
    (
        "matrices_do_not_match",
        r"matmul: Input|not aligned|solve1?: Input operand",
        "A matrix product needs as many columns on its left as there are rows on its right.",
    ),
    (
        "shapes_do_not_match",
        r"could not (be )?broadcast|cannot be broadcast|non-broadcastable|shape mismatch|"
        r"not compatible with size|must match exactly|"
        r"shapes? (are|is) incompatible|Length of weights|shapes of a and weights",
        "It combines arrays whose shapes do not fit together. NumPy's arithmetic pairs values "
        "element by element.",
    ),
    (
        "array_for_number",
        r"only (length-1|size-1|0-dimensional) arrays|setting an array element with a sequence|"
        r"only integer scalar arrays|doesn't define __round__",
        "It gives a whole array to something that takes a single number, as `math`'s functions, "
        "`float`, `range` and one slot of an array do.",
    ),
    (
        "fraction_for_count",
        r"cannot be interpreted as an integer|expected a sequence of integers|"
        r"Cannot cast (array data|scalar) from dtype\('float",
        "It gives a decimal number where a whole one is needed, as for a count, a size or an axis.",
    ),
    (
        "fraction_as_index",
        r"only integers, slices|indices must be (of )?integer",
        "An index has to be a position, a whole number. This one is a value, or the result of `/`.",
    ),
    (
        "mask_of_other_length",
        r"boolean index did not match",
        "The condition in the square brackets comes from an array of another length.",
    ),
    (
        "index_out_of_range",
        r"index -?\d+ is out of bounds|index out of range|indexer is out-of-bounds",
        "It asks for a position that the array does not have. Positions run from 0 to one less "
        "than the length, and a selection may be empty.",
    ),
    (
        "no_such_axis",
        r"AxisError|too many indices",
        "It uses an axis that this array does not have. Axes are counted from 0.",
    ),
    (
        "number_as_array",
        r"invalid index to scalar|'(int|float|numpy\.\w+\d\d)' object is not (subscriptable|iter)"
        r"|'(int|float|numpy\.\w+\d\d)' has no len|len\(\) of unsized|over a 0-d array|"
        r"cannot unpack non-iterable|'(int|float)' object has no attribute",
        "It treats a single number as if it were an array.",
    ),
    (
        "list_as_array",
        r"multiply sequence|only concatenate (list|tuple)|'(list|tuple|range|generator)' object "
        r"has no attribute|(operand type|instances of).*'(list|tuple|range|generator)'",
        "It treats a plain Python list or tuple as an array. Only NumPy's arrays do arithmetic "
        "element by element, and have methods such as `sum`.",
    ),
    (
        "array_as_list",
        r"'numpy.ndarray' object has no attribute '(index|append|extend|insert|remove|pop|count)'",
        "It uses a method of Python's lists on a NumPy array, which has none of that name. An "
        "array has a fixed length, and is searched with comparisons or `argmax`.",
    ),
    (
        "array_as_table",
        r"'numpy.\w+' object has no attribute '(median|quantile|abs|values|iloc|loc|to_numpy|idxm)",
        "It treats a NumPy array as one of pandas's columns. An array has no labels, and NumPy "
        "has the median, quantiles and absolute values as functions, not as methods.",
    ),
    (
        "fit_as_dict",
        r"'CmdStanMCMC' object is not subscriptable",
        "It indexes a CmdStanPy fit by name. Only a quick fit allows that: this one gives its "
        "draws through `stan_variable`.",
    ),
    (
        "density_not_summed",
        r"log_density must return one number",
        "The log density gives an array, where the sampler needs one number. The observations' "
        "terms are never added up.",
    ),
    (
        "argument_names",
        r"<lambda>\(\) got an unexpected keyword",
        "Your `lambda` is called with its arguments by name, and has other names for them. A "
        "grid's functions take the names of its parameters.",
    ),
    (
        "object_as_numbers",
        r"float\(\) argument must be|(operand type|instances of).*'(Grid|Fit|CmdStanMCMC|dict)'",
        "A whole object, such as a grid, a fit or a dict, is used where numbers are needed. Take "
        "the array that you want out of it first.",
    ),
    (
        "not_a_function",
        r"object is not callable",
        "Round brackets follow something that is not a function. A `*` may be missing, an index "
        "may need square brackets, or a variable may have taken a function's name.",
    ),
    (
        "unknown_keyword",
        r"unexpected keyword argument|takes no keyword",
        "It passes an argument under a name that this function does not have.",
    ),
    (
        "argument_count",
        r"missing \d+ required|takes .* argument|multiple values for|missing required arg",
        "It calls a function with too many or too few arguments.",
    ),
    (
        "unknown_attribute",
        r"^AttributeError",
        "The name after the dot does not exist on that object. Check its spelling.",
    ),
    ("unknown_key", r"^KeyError", "It looks up a key or a column that is not there."),
    (
        "unpacking",
        r"values to unpack",
        "The number of names left of `=` is not the number of values on its right.",
    ),
    (
        "weights_not_probabilities",
        r"(?i)probabilities do not sum to 1",
        "The weights passed as `p` must sum to 1. The heights of a density do not.",
    ),
    (
        "percent_for_share",
        r"Quantiles must be in the range",
        "`quantile` takes shares between 0 and 1, and not percentages.",
    ),
    (
        "without_replacement",
        r"larger sample than population|Fewer non-zero entries",
        "It draws without replacement, so no value can come up twice.",
    ),
    (
        "parameter_out_of_range",
        r"^ValueError: (p|n|a|b|lam|scale|shape) (<|>|value)|Domain error in arguments",
        "A distribution gets a parameter outside its range. Check what each of its arguments is.",
    ),
    (
        "integer_array",
        r"Integers to negative integer powers|Cannot cast ufunc .* output",
        "This array holds whole numbers, and NumPy will not put decimals into it.",
    ),
    (
        "empty_selection",
        r"zero-size array|of an empty sequence|(arg|iterable argument) is (an )?empty",
        "It asks for the largest or smallest of no values at all: the selection is empty.",
    ),
    (
        "stan_data_size",
        r"StanError: mismatch in dimension",
        "The data given to Stan do not have the sizes that the program declares. A count such as "
        "`n` has to be the length of the arrays that go with it.",
    ),
    (
        "stan_data",
        r"StanError: .*(as data, but|but must be)",
        "The data given to Stan lack a name that the program declares, or break one of its bounds.",
    ),
    ("division_by_zero", r"^ZeroDivisionError", "It divides by zero."),
    (
        "overflow",
        r"^OverflowError",
        "A number grew too large for the computer to hold. Work with its log.",
    ),
    (
        "log_of_zero",
        r"math domain error|expected a (positive|nonnegative) input",
        "It takes the log or the root of a number that is negative, or that has become zero.",
    ),
    ("endless_recursion", r"^RecursionError", "A function calls itself without end."),
    (
        "indentation",
        r"^(Indentation|Tab)Error|'return' outside function",
        "Python cannot read it: the line is not indented as its block needs.",
    ),
    ("syntax", r"^SyntaxError", "Python cannot read it. Check the brackets, commas and colons."),
]


def in_plain_words(error: str) -> Verdict | None:
    for name, pattern, words in KNOWN:
        if re.search(pattern, error):
            return fact(words, mistake=name)
    return None
