"""Which question each answer belongs to. In doubt, none: a wrong answer is worse than an open question."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from reviewchain.text.sentences import split_sentences
from reviewchain.verdict.answers import Answer
from reviewchain.verdict.questions import Question
from reviewchain.verdict.wording import QuestionIndex, Wording

Pairing = dict[Answer, Question]

# Counted in the words that an answer shares with one question and with no other
_CLEAR_LEAD = 2


@dataclass
class Matches:
    answered: dict[Question, Answer] = field(default_factory=dict)
    # The number of answers to questions that the draft has already closed
    repeated: int = 0
    # Each answer that is left over, and why
    unmatched: dict[Answer, str] = field(default_factory=dict)


class Matcher:
    def __init__(self, answers: Sequence[Answer], questions: Sequence[Question]) -> None:
        self.answers = answers
        self.questions = questions
        self.open = [question for question in questions if question.is_open]
        self.index = QuestionIndex(questions)
        self.paired: Pairing = {}
        self.verbatim: set[Answer] = set()
        self.fitting: dict[Answer, list[Question]] = {}
        self.doubts: dict[Answer, str] = {}
        self._affinities: dict[Answer, dict[Question, float]] = {}
        labelled = {question.number: question for question in questions if question.number is not None}
        # "Question 2" is the one labelled so; else the second of all, or the second that is open.
        counted = [dict(enumerate(questions, 1)), dict(enumerate(self.open, 1))]
        self.numberings = [labelled] if len(labelled) == len(questions) else counted
        if 1 < len(labelled) == sum(q.number is not None for q in questions) < len(questions):
            self.numberings.append(labelled)

    def by_text(self) -> None:
        for answer in self.answers:
            identical = self.index.identical(answer.question)
            fitting = self.fitting[answer] = identical or self.index.fitting(answer.question)
            if len(fitting) > 1 and any(question.is_open for question in fitting):
                self.doubts[answer] = "it fits more than one question"
            elif identical:
                self.paired[answer] = identical[0]
                self.verbatim.add(answer)
            elif (
                fitting
                and answer.number
                and all(n.get(answer.number) is not fitting[0] for n in self.numberings)
            ):
                self.doubts[answer] = "its number and its words point to different questions"
            elif fitting:
                self.paired[answer] = fitting[0]

    def by_number(self) -> None:
        numbers = {answer: number for answer in self.answers if (number := answer.number or answer.place)}
        pairings = [
            {answer: numbering[number] for answer, number in numbers.items() if number in numbering}
            for numbering in self.numberings
        ]
        for answer, question in self._agreed(pairings).items():
            if answer in self.paired or (self.fitting[answer] and question not in self.fitting[answer]):
                continue
            if self._contradicts(answer, question):
                self.doubts[answer] = "its number and its words point to different questions"
            elif answer.number or not answer.question or self._is_topic_of(answer, question):
                self.paired[answer] = question

    def by_order(self) -> None:
        """Only with one answer for each question, since nothing shows which question was skipped."""
        answers = [answer for answer in self.answers if answer.in_order and not answer.place]
        others = set(self.paired) - set(answers)
        taken = {self.paired[answer] for answer in others}
        for pool in (self.open, self.questions):
            free = [question for question in pool if question not in taken]
            if len(free) != len(answers):
                continue
            pairing = dict(zip(answers, free, strict=True))
            if any(self.paired.get(a, q) is not q or self._contradicts(a, q) for a, q in pairing.items()):
                continue
            if self._support(pairing) or not all(answer.may_be_unrelated for answer in answers):
                self.paired |= pairing
                return

    def by_content(self) -> None:
        """An answer with no number that speaks clearly of one question and hardly of any other."""
        for answer in self.answers:
            if answer in self.paired or answer in self.doubts or answer.number or answer.may_be_packed:
                continue
            ranked = sorted(self._affinity(answer).items(), key=lambda pair: -pair[1])
            if ranked and "?" not in answer.question:
                (question, best), second = ranked[0], ranked[1][1] if len(ranked) > 1 else 0
                needed = 2 * second + _CLEAR_LEAD + answer.may_be_unrelated
                if best >= needed and (answer.in_order or self._is_topic_of(answer, question)):
                    self.paired[answer] = question

    def matches(self) -> Matches:
        """By the question's text, else by its number, else by the answers' order, else by their words."""
        for way in (self.by_text, self.by_number, self.by_order, self.by_content):
            way()
        matches = Matches()
        rivals: dict[Question, list[Answer]] = defaultdict(list)
        reasons: dict[Answer, str] = {}
        for answer in self.answers:
            question = self.paired.get(answer)
            if question and not question.is_open:
                matches.repeated += not answer.may_be_remark
            elif not answer.resolution or (question and self._is_not_one_answer(answer, question)):
                reasons[answer] = "it gives no answer to a single question"
            elif question:
                rivals[question].append(answer)
            else:
                reasons[answer] = self.doubts.get(answer, "no question clearly fits it")
        for question, answers in rivals.items():
            best = [answer for answer in answers if answer in self.verbatim]
            best = best or [answer for answer in answers if not answer.may_be_remark] or answers
            chosen = best[0].resolution if len({answer.resolution for answer in best}) == 1 else None
            if chosen:
                matches.answered[question] = best[0]
            reasons |= {
                a: "another answer claims the same question" for a in answers if a.resolution != chosen
            }
        matches.unmatched = {a: reasons[a] for a in self.answers if a in reasons and not a.may_be_remark}
        return matches

    def _is_not_one_answer(self, answer: Answer, question: Question) -> bool:
        """It only copies the draft's own line, or it goes on to ask and answer another question."""
        copied = Wording.of(f"{answer.question} {answer.resolution}").words
        # A reviewer who marks it resolved has adopted the answer that the draft proposes.
        if (
            copied
            and "resolved" not in answer.source.lower()
            and copied == self.index.wordings[question].words
        ):
            return True
        text = answer.resolution[:2000]
        sentences = (text[start:end] for start, end, _ in split_sentences(text, "en"))
        clauses = (
            clause for sentence in sentences for clause in re.split(r"(?<=[?:;])\W*?(?:\s|$)", sentence)
        )
        asked = (self.index.fitting(clause) for clause in clauses if clause.endswith("?"))
        return any(fitting and question not in fitting for fitting in asked)

    def _agreed(self, pairings: Sequence[Pairing]) -> Pairing:
        """What holds under every way of counting that the verdict does not rule out."""
        possible = [p for p in pairings if all(self.paired.get(a, q) is q for a, q in p.items())] or pairings
        # A numbering in which "Question 5" has no question cannot be the one that the reviewer used.
        most = max(map(len, possible))
        possible = [pairing for pairing in possible if len(pairing) == most]
        best = max(map(self._support, possible))
        first, *others = [pairing for pairing in possible if self._support(pairing) > best - 1]
        return {a: q for a, q in first.items() if all(other.get(a) is q for other in others)}

    def _affinity(self, answer: Answer) -> dict[Question, float]:
        """Words in the answer's topic count twice."""
        if answer not in self._affinities:
            scores = self.index.affinities(f"{answer.question} {answer.resolution}")
            for question, score in self.index.affinities(answer.question).items():
                scores[question] = scores.get(question, 0) + score
            self._affinities[answer] = scores
        return self._affinities[answer]

    def _support(self, pairing: Pairing) -> float:
        return sum(self._affinity(answer).get(question, 0) for answer, question in pairing.items())

    def _contradicts(self, answer: Answer, question: Question) -> bool:
        """Its words are clearly another question's, or it quotes a question that is not this one."""
        scores = self._affinity(answer)
        if max(scores.values(), default=0) >= 2 * scores.get(question, 0) + _CLEAR_LEAD:
            return True
        return "?" in answer.question and _share(answer.question, question) < 0.5

    def _is_topic_of(self, answer: Answer, question: Question) -> bool:
        """A question, unlike a topic, must have no word of its own: it may be another question."""
        share = _share(answer.question, question)
        if "?" in answer.question:
            return share == 1 and len(Wording.of(answer.question).terms) > 1
        return share >= 0.5


def _share(text: str, question: Question) -> float:
    terms = set(Wording.of(text).terms)
    return len(terms & set(Wording.of(question.wording[:2000]).terms)) / max(len(terms), 1)
