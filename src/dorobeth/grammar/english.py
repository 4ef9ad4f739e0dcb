"""English inflection: a or an, plurals and the past tense."""

import builtins
import re
import sys
from functools import cache, lru_cache
from importlib.util import find_spec, module_from_spec, spec_from_file_location
from types import SimpleNamespace
from typing import TYPE_CHECKING, Any, cast

from anyascii import anyascii

if TYPE_CHECKING:
    import inflect

LONGEST_PHRASE = 60  # characters; of longer text, only the end is inflected

_FIRST_WORD = re.compile(r"[A-Za-z][\w.-]{0,30}|[0-9]{1,15}")
_PHRASE = re.compile(r"[^\W_]+(?:[ '’-][^\W_]+)*")
_WORD = re.compile(r"[^\W\d_]+")
# After one of these, a phrase's verb is its first word: "pick up", "miss the bus".
_AFTER_VERB = re.compile(
    r"a|an|about|a?round|at|away|back|down|for|from|in|into|off|on|out|over|the|through|to|up|with"
    r"|my|your|his|her|its|our|their|it|them|\w+ly"
)
# A stressed last syllable doubles its consonant: stop, quit, admit; but not visit, open or fix.
_DOUBLES = re.compile(
    r"(?:[^aeiou]*|s?qu)[aeiou][bdfgklmnprstvz]|(?:ad|com|e|o|per|re|sub|trans)mit"
    r"|(?:con|de|in|pre|re|trans)fer|(?:con|in|oc|re)cur|(?:com|dis|ex|im|pro|re)pel"
    r"|(?:con|pa)trol|abhor|acquit|deter|embed|equip|excel|format|handicap|kidnap|program|rebel"
    r"|outwit|regret|(?:un|re)(?:plug|wrap|zip|pin)"
)
_PAST = dict(
    re.findall(
        r"(\w+):(\w+)",
        """arise:arose awake:awoke be:was bear:bore beat:beat become:became begin:began bend:bent
        bet:bet bind:bound bite:bit bleed:bled blow:blew break:broke breed:bred bring:brought
        build:built burst:burst buy:bought cast:cast catch:caught choose:chose cling:clung
        come:came cost:cost creep:crept cut:cut deal:dealt dig:dug do:did draw:drew drink:drank
        drive:drove eat:ate fall:fell feed:fed feel:felt fight:fought find:found flee:fled
        fling:flung fly:flew forbid:forbade forget:forgot forgive:forgave freeze:froze get:got
        give:gave go:went grind:ground grow:grew hang:hung have:had hear:heard hide:hid hit:hit
        hold:held hurt:hurt keep:kept kneel:knelt know:knew lay:laid lead:led leave:left lend:lent
        let:let light:lit lose:lost make:made mean:meant meet:met overcome:overcame pay:paid
        put:put quit:quit read:read ride:rode ring:rang rise:rose run:ran say:said see:saw
        seek:sought sell:sold send:sent set:set shake:shook shed:shed shine:shone shoot:shot
        shrink:shrank shut:shut sing:sang sink:sank sit:sat slay:slew sleep:slept slide:slid
        smite:smote speak:spoke speed:sped spend:spent spin:spun spit:spat split:split
        spread:spread spring:sprang stand:stood steal:stole stick:stuck sting:stung stink:stank
        stride:strode strike:struck swear:swore sweep:swept swim:swam swing:swung
        take:took teach:taught tear:tore tell:told think:thought throw:threw tread:trod
        understand:understood undo:undid wake:woke wear:wore weave:wove weep:wept win:won
        withdraw:withdrew write:wrote""",
    )
)


def with_article(text: str) -> str:
    """hour -> an hour; user -> a user; 8 -> an 8."""
    return f"{_article(text[:LONGEST_PHRASE])} {text}" if text else text


def plural(text: str) -> str:
    """child -> children; cup of tea -> cups of tea."""
    return text[:-LONGEST_PHRASE] + _plural(text[-LONGEST_PHRASE:])


def past(text: str) -> str:
    """stop -> stopped; play -> played; give up -> gave up."""
    return text[:-LONGEST_PHRASE] + _past(text[-LONGEST_PHRASE:])


@cache
def _inflect() -> "inflect.engine":
    """A private copy of inflect, without its run-time checks of argument types.

    For those, typeguard parses the whole module again for each method, which takes a second.
    A program's own `import inflect` or `import typeguard` is not affected.
    """

    def importing(name: str, *rest: Any) -> Any:
        unchecked = SimpleNamespace(typechecked=lambda function: function)
        return unchecked if name == "typeguard" else __import__(name, *rest)

    installed: Any = find_spec("inflect")
    spec: Any = spec_from_file_location("_dorobeth_inflect", installed.origin)
    module = sys.modules[spec.name] = module_from_spec(spec)
    vars(module)["__builtins__"] = vars(builtins) | {"__import__": importing}
    spec.loader.exec_module(module)
    engine = cast("inflect.engine", module.engine())
    for one, many in map(str.split, ("thief thieves", "mine mines", "(ger|ro|nor)man $1mans")):
        engine.defnoun(one, many)
    return engine


@lru_cache(1 << 14)
def _article(text: str) -> str:
    if not (match := _FIRST_WORD.search(anyascii(text).replace(",", ""))):
        return "a"
    word = str(_inflect().number_to_words(match[0])) if match[0].isdigit() else match[0]
    return _inflect().a(word).split()[0]


@lru_cache(1 << 14)
def _plural(text: str) -> str:
    if not (phrases := list(_PHRASE.finditer(text))):
        return text
    last = phrases[-1]
    # inflect takes any capital for a proper noun's, and would give "Citys".
    many = _inflect().plural_noun(one := last[0].lower()).lower()
    if many == one + "s" and one.endswith("s"):  # its answer for a word that is plural already
        return text
    return text[: last.start()] + _cased_like(last[0], many) + text[last.end() :]


@lru_cache(1 << 14)
def _past(text: str) -> str:
    if not (words := list(_WORD.finditer(text))):
        return text
    verb = words[0] if words[1:] and _AFTER_VERB.fullmatch(words[1][0].lower()) else words[-1]
    return text[: verb.start()] + _cased_like(verb[0], _ed(verb[0].lower())) + text[verb.end() :]


def _ed(verb: str) -> str:
    if verb in _PAST:
        return _PAST[verb]
    if verb.endswith("e"):
        return verb + "d"
    if re.search("[^aeiou]y$", verb):
        return verb[:-1] + "ied"
    if verb.endswith("ic"):
        return verb + "ked"
    return verb + verb[-1] * bool(_DOUBLES.fullmatch(verb)) + "ed"


def _cased_like(model: str, text: str) -> str:
    """("Cup of Tea", "cups of tea") -> "Cups of Tea" """

    def cased(old: str, new: str) -> str:
        if old.isupper() and len(old) > 1 and new != old.lower() + "s":  # OXEN, but TVs
            return new.upper()
        return (
            "".join(n.upper() if o.isupper() else n for o, n in zip(old, new, strict=False))
            + (new[len(old) :])
        )

    olds, news = model.split(" "), text.split(" ")
    return " ".join(map(cased, olds, news)) if len(olds) == len(news) else text
