"""How often `chat` answers rightly, beside four other memories, with one model for all."""

import os
import shutil
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from statistics import mean
from typing import Any

import quizzes
from borrowed import CITATION, MARK, NOT_KNOWING, scripted_chat
from chatting import GATE, chatting
from driver import Home, print_table, write_lines
from marking import average, contains, share, token_f1
from memories import BASELINES, Means, Memory
from quizzes import Asked, Quiz
from real_model import RealModel, Said, conversation

INSTRUCTIONS = (
    "You are an assistant with a memory of earlier conversations. Answer the question in one "
    'short sentence, from that memory. If it does not hold the answer, say "I don\'t know".'
)


@dataclass
class Answer:
    asked: Asked
    text: str
    prompt: str
    prompt_tokens: int
    is_marked: bool = False

    @property
    def declines(self) -> bool:
        return bool(NOT_KNOWING.search(self.text))


def numbers(variable: str, default: str) -> list[int]:
    return [int(each) for each in os.environ.get(variable, default).split()]


def by_baseline(kind: type[Memory], means: Means, quiz: Quiz) -> Iterator[Answer]:
    memory = kind(means, quiz.messages)
    for asked in quiz.questions:
        lines = "\n".join(memory.lines(asked.text)) or "(empty)"
        prompt = f"Memory:\n{lines}\n\nQuestion: {asked.text}"
        said = means.model.ask(conversation(INSTRUCTIONS, prompt))
        yield Answer(asked, said.text, prompt, said.prompt_tokens)


def by_keepstone(means: Means, quiz: Quiz) -> Iterator[Answer]:
    """Each question gets a fresh copy of the mind, so that it sees no other's turn."""
    first, copy = Home(means.scratch / "quiz"), Home(means.scratch / "asked")
    first.run("config", "set", "chat_tokens", means.budget)
    first.run("import", write_lines(means.scratch / "history.jsonl", quiz.messages))
    calls: list[tuple[str, Said]] = []

    def relay(request: Any) -> str:
        calls.append((request.text, means.model.relay(request.body)))
        return calls[-1][1].text

    with scripted_chat(relay) as server:
        for asked in quiz.questions:
            calls.clear()
            shutil.copytree(first.path, copy.path)
            with chatting(copy, server.url) as chat:
                text = chat.say(asked.text)["text"]
            shutil.rmtree(copy.path)
            plain = CITATION.sub("", text).replace(MARK, "")
            prompt, said = calls[-1] if calls else ("", Said("", 0))
            yield Answer(asked, plain, prompt, said.prompt_tokens, MARK in text)
    shutil.rmtree(first.path)


def print_scores(title: str, systems: dict[str, list[Answer]]) -> None:
    scores, abstentions = [], []
    ours = [token_f1(a.text, a.asked.gold) for a in systems["Keepstone"] if a.asked.gold]
    for name, answers in systems.items():
        golden = [(a, a.asked.gold) for a in answers if a.asked.gold]
        f1 = [token_f1(a.text, gold) for a, gold in golden]
        lead = [our - their for our, their in zip(ours, f1, strict=True)]
        scores.append(
            [
                name,
                share([contains(a.text, gold) for a, gold in golden]),
                average(f1),
                average(lead) if name != "Keepstone" else "",
                f"{mean(contains(a.prompt, gold) for a, gold in golden):.2f}",
                round(mean(a.prompt_tokens for a in answers)),
            ]
        )
        row = [name]
        for kind in [a for a in answers if not a.asked.gold], [a for a, _ in golden]:
            row += [f"{sum(a.declines for a in kind)} of {len(kind)}"]
            row += [str(sum(a.is_marked and not a.declines for a in kind))]
        abstentions.append(row)
    columns = ["Right", "Token F1", "Keepstone's lead in F1", "Answer in prompt", "Prompt tokens"]
    print_table([f"{title} ({len(ours)})", *columns], scores)
    columns = ["No answer exists: declined", "marked", "One exists: declined", "marked"]
    print_table([title, *columns], abstentions)


def compare(title: str, sample: list[Quiz], means: Means, kept: Path) -> None:
    means.edits.clear()
    systems = {
        kind.name: [answer for quiz in sample for answer in by_baseline(kind, means, quiz)]
        for kind in BASELINES
    }
    systems["Keepstone"] = [answer for quiz in sample for answer in by_keepstone(means, quiz)]
    print_scores(title, systems)
    print(f"\n{sum(len(quiz.messages) for quiz in sample)} messages in {len(sample)} histories")
    for (memory, edit), count in sorted(means.edits.items()):
        print(f"{memory}: {edit} {count}")
    records = (
        {"system": name, **vars(answer), "asked": vars(answer.asked)}
        for name, answers in systems.items()
        for answer in answers
    )
    write_lines(kept / f"answers-{title}.jsonl", records)


def report(data: Path, model: RealModel, scratch: Path, kept: Path) -> None:
    models = Home(scratch / "models")
    models.run("models", "pull", GATE)
    (budget,) = numbers("BENCH_TOKENS", "300")
    means = Means(model, models.model_folder(), scratch, budget, Counter())
    if sample := quizzes.locomo(data, *numbers("BENCH_LOCOMO", "1 6 32")):
        compare("LoCoMo", sample, means, kept)
    if sample := quizzes.longmemeval(data, *numbers("BENCH_LONGMEMEVAL", "16 10")):
        compare("LongMemEval", sample, means, kept)
