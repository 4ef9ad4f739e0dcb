"""Puts the options of a request for sentences into the engine's terms."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property, partial

import numpy as np

from dorobeth.chain.arrays import Ints, Mask
from dorobeth.chain.automata import Automaton
from dorobeth.chain.guiding import Budget
from dorobeth.chain.sequences import Sequences
from dorobeth.chain.walking import Random
from dorobeth.corpus.vocabulary import bare, matching
from dorobeth.errors import ImpossibleError, OptionError
from dorobeth.making.search import Rule, Search, Terms
from dorobeth.text.clauses.lengths import evened
from dorobeth.text.options import TextOptions
from dorobeth.text.pairs import left_open, marks_in
from dorobeth.text.prompts import Opening, Prompter
from dorobeth.text.voice import Voice
from dorobeth.text.words import symbols

TERMS = Terms("sentence", "word", "min_words", "max_words")
Phrase = list[Ints]  # per word: the tokens that match it


class Query:
    def __init__(self, voice: Voice, options: TextOptions) -> None:
        """Raises at once if a word that is asked for is not in the source."""
        self.voice, self.options, finder = voice, options, voice.finder
        self.clauses = voice.clauses if options["grammatical"] else None
        self.prompt = " ".join((options["starts_with"] or "").strip("\u200b").split())
        asked = [("contains", each) for each in options["contains"] or ()]
        asked.append(("ends_with", options["ends_with"] or ""))
        self.wanted = [
            (option, value, [finder.required(word, option) for word in self._words(value)])
            for option, value in asked
            if self._words(value) and not (option == "contains" and self._in_prompt(value))
        ]

    def searches(self, order: int) -> Iterator[Search]:
        """One search, or one for each way of going on from the prompt."""
        view = self.voice.view(order, self.options["temperature"])
        prompter = Prompter(self.voice.finder, view.counts, view.built)
        ways = prompter.openings(self.prompt, self.voice.split(self.prompt))
        searches = (self._search(order, opening) for opening in ways)
        return map(evened, searches) if self.clauses else searches

    def _search(self, order: int, opening: Opening) -> Search:
        voice, options, given = self.voice, self.options, len(opening.words)
        shortest = options["min_words"] or 1
        needed = sum(len(phrase) for *_, phrase in self.wanted)
        longest = options["max_words"] or max(voice.usual_length + needed + given, shortest + 20)
        if given > longest:
            raise ImpossibleError(
                f"the prompt alone has {given} words. Try --max-words {given + 10}.",
                option="max_words",
            )
        longest, budget = 0 if opening.whole else longest - given, None
        if limit := options["max_chars"]:
            unused_space = not opening.text and not voice.habits.unspaced
            budget = Budget(voice.speller.costs, limit - len(opening.text) + unused_space)
        filters = self._filters(opening)
        spell = partial(
            voice.speller.spell, opening=opening, mentions=bool(options["allow_mentions"])
        )
        if limit:  # the budget is a close guide, and the spelled result has the last word
            filters["max_chars"] = lambda found: np.array([len(s) > limit for s in spell(found)])
        return Search(
            replace(TERMS, shortest="words", longest="words") if options["words"] else TERMS,
            voice.view(order, options["temperature"]).built.chain,
            opening.starts,
            max(shortest - given, 0 if opening.whole else 1),
            longest,
            spell,
            list(self._rules(opening)),
            budget,
            filters,
            None if opening.text or not self.wanted else self._anchored(order, longest),
            given=(given, len(opening.text) - (not opening.text and not voice.habits.unspaced)),
        )

    def _rules(self, opening: Opening) -> Iterator[Rule]:
        for option, value, phrase in self.wanted:
            build = Automaton.ending if option == "ends_with" else Automaton.containing
            yield Rule(option, value, self._automaton(build, [phrase], opening))
        if avoided := [each for each in self.options["avoid"] or () if self._words(each)]:
            holding = self.voice.finder.holding
            phrases = [[holding(word) for word in self._words(each)] for each in avoided]
            automaton = self._automaton(Automaton.containing, phrases, opening)
            if automaton.accepting[automaton.start]:
                raise OptionError(
                    "the prompt itself holds what --avoid leaves out.", option="avoid"
                )
            yield Rule("avoid", ", ".join(avoided), ~automaton)

    def _automaton(
        self,
        build: Callable[[list[list[int]], Ints], Automaton],
        phrases: Sequence[Phrase],
        opening: Opening,
    ) -> Automaton:
        symbol, recast = symbols(len(self.voice.vocabulary), phrases)
        automaton = build(recast, symbol).ignoring(self._lone_marks & (symbol == 1))
        read = np.append(automaton.symbol, [1])[self.voice.finder.likeliest(opening.words)]
        return automaton.after(read.tolist())

    @cached_property
    def _lone_marks(self) -> Mask:
        """The tokens that are punctuation alone, which phrases are matched straight through."""
        marks: Mask = self.voice.vocabulary.hashes == self.voice.vocabulary.hashes[0]
        marks[0] = False
        return marks

    def _anchored(self, order: int, longest: int) -> Callable[[int, Random], Sequences] | None:
        """Walks through the rarest of the words that were asked for."""
        every = (tokens for *_, phrase in self.wanted for tokens in phrase)
        anchors = np.zeros(len(self.voice.vocabulary), bool)
        anchors[min(every, key=lambda tokens: self.voice.finder.frequency[tokens].sum())] = True
        two_way = self.voice.two_way(order, self.options["temperature"])
        edges = two_way.edges_with(anchors)
        return partial(two_way.walk, anchors, edges, longest) if len(edges) else None

    def _filters(self, opening: Opening) -> dict[str, Callable[[Sequences], Mask]]:
        voice, options = self.voice, self.options
        filters: dict[str, Callable[[Sequences], Mask]] = {}
        if self.clauses:
            filters["grammatical"] = partial(self._ungrammatical, opening)
        if not options["allow_untidy"]:
            waiting = left_open("".join(map(marks_in, opening.words)), lenient=True) or ""
            filters["allow_untidy"] = partial(self._untidy, opening, waiting)
        if not options["allow_copies"]:
            copied = voice.copies(options["max_copy"]).copied
            filters["allow_copies"] = lambda each: copied(
                each, voice.vocabulary.hashes, opening.hashes
            )
        if not options["allow_rude"]:
            filters["allow_rude"] = self._rude
        return filters

    def _ungrammatical(self, opening: Opening, sentences: Sequences) -> Mask:
        """Each walk is judged after the prompt with the punctuation that it gains there."""
        tails = np.array(opening.tails)[0 if sentences.origins is None else sentences.origins]
        rejected = np.zeros(len(sentences), bool)
        for tail in set(opening.tails):
            prompt = self.voice.split(opening.text + tail)
            rejected |= (tails == tail) & self.voice.clauses.rejects(sentences, prompt)
        return rejected

    def _untidy(self, opening: Opening, waiting: str, sentences: Sequences) -> Mask:
        untidy = self.voice.pairs.unpaired(sentences, waiting)
        if self.voice.habits.formal:
            untidy |= self.voice.traits.unfinished(sentences) & (sentences.lengths > 0)
            if not len(opening.hashes):
                untidy |= self.voice.traits.cannot_open(sentences.firsts)
        return untidy

    def _rude(self, sentences: Sequences) -> Mask:
        places = np.flatnonzero(self.voice.rude(sentences.tokens))
        for *_, phrase in self.wanted if len(places) else ():
            places = places[~np.isin(sentences.tokens[places], np.concatenate(phrase))]
        rude = sentences.holding(places)
        asked = "".join(value for _, value, _ in self.wanted)
        if runs := [run for run in self.voice.rude_runs if run not in asked]:
            rude |= matching(self.voice.speller.joined(sentences), "|".join(map(re.escape, runs)))
        return rude

    def _words(self, value: str) -> list[str]:
        """A phrase's words, without any punctuation that stands alone, unless that is all."""
        words = self.voice.split(value)
        return [word for word in words if bare(word)] or words

    def _in_prompt(self, value: str) -> bool:
        phrase, prompt = (" ".join(map(bare, self._words(each))) for each in (value, self.prompt))
        return bool(phrase) and f" {phrase} " in f" {prompt} "
