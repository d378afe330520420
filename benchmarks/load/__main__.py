"""Each load, on a fresh study and server."""

import argparse
import asyncio
import resource
import time
from asyncio.subprocess import DEVNULL
from collections import deque
from collections.abc import Callable, Sequence
from itertools import islice
from random import Random
from statistics import linear_regression

import numpy as np
from sqlmodel import col, func, select

from benchmarks import load
from benchmarks.command import COMMAND
from benchmarks.load.console import open_results
from benchmarks.load.model import seconds_alone
from benchmarks.load.people import ROUNDS, Person, crowd, lines, on_day
from benchmarks.load.plain import plain_chatbot
from benchmarks.load.site import Sent, Site, site
from benchmarks.population import populate
from benchmarks.servers import postgres
from study_protocol.store.tables import ModelCall, Visit

SECONDS_BETWEEN_MESSAGES = 100
"""For one person, so that 500 make five turns a second."""
PAUSE_SECONDS, IDLE_SECONDS = 2, 10


def added(sent: Sequence[Sent]) -> str:
    waits = [1000 * (each.event.first_text_seconds or np.inf) - 1000 * seconds_alone() for each in sent]
    return "added {:.0f} ms at the median, {:.0f} at the 95th percentile and {:.0f} at most".format(
        *np.percentile(waits, [50, 95, 100], method="higher")
    )


async def one(options: argparse.Namespace) -> None:
    with site(options.counselors) as at:
        people = [await on_day(at.study, arm, 1) for arm in options.counselors]
        await at.serve(people)
        print(f"Idle: {await _idle(at.cpu_seconds)}")
        plain, replying = await _plain_visit(at)
        for person in people:
            waits, cpu = await _visit(at, person)
            print(
                f"One participant, {person.arm}: {waits}; {cpu:.0f} ms of CPU a turn, {cpu / plain:.2f} of the plain "
                f"chatbot's and {cpu / replying:.2f} of its reply's handler alone"
            )
        print(at.audit())


async def steady(options: argparse.Namespace) -> None:
    with site(options.counselors) as at:
        await at.serve(people := await crowd(at.study, options.people or 1000))
        print(f"Idle, with {len(people)} online: {await _idle(at.cpu_seconds)}")
        await _at_pace(at, people, options.seconds)


async def visits(options: argparse.Namespace) -> None:
    """As `steady`, but a visit ends after the paper's number of rounds and the next begins, so chats do not grow."""
    with site(options.counselors, days=options.days) as at:
        await at.serve(people := await crowd(at.study, options.people or 1000))
        await _at_pace(at, people, options.seconds, rounds=ROUNDS)


async def burst(options: argparse.Namespace) -> None:
    with site(options.counselors) as at:
        await at.serve(people := await crowd(at.study, options.people or 200))
        cpu, sent = at.cpu_seconds(), await asyncio.gather(*map(at.send, people))
        waits = np.percentile(
            [each.event.first_text_seconds or np.inf for each in sent], [50, 95, 100], method="higher"
        )
        memory = at.megabytes()
        await at.at_rest()
        print(
            "{} at once: first text after {:.1f} s at the median, {:.1f} at the 95th percentile and {:.1f} at most; ".format(
                len(people), *waits
            )
            + f"{1000 * (at.cpu_seconds() - cpu) / len(sent):.0f} ms of CPU a turn; {memory:.0f} MB; {at.audit()}"
        )


async def on_postgres(options: argparse.Namespace) -> None:
    with postgres() as url, site(options.counselors, database=url) as at:
        await at.serve(people := await crowd(at.study, options.people or 1000), processes=2)
        print("PostgreSQL, with two processes behind nginx")
        await _at_pace(at, people, options.seconds)


async def long(options: argparse.Namespace) -> None:
    with site(options.counselors, days=options.days) as at:
        days = [(arm, day) for arm in options.counselors for day in (3, options.days)]
        await at.serve(people := [await on_day(at.study, *each) for each in days])
        for (arm, day), person in zip(days, people, strict=True):
            measured = "{}; {:.0f} ms of CPU a turn".format(*await _visit(at, person))
            theirs = select(func.max(col(ModelCall.prompt_tokens)), func.avg(col(ModelCall.prompt_tokens))).join(Visit)
            with at.study.db.read() as session:
                sizes = session.exec(theirs.where(Visit.participant_id == person.invited.id, Visit.day == day)).one()
            print(f"Day {day}, {arm}: {measured}; prompts of at most {sizes[0]} tokens, and {sizes[1]:.0f} on average")
        print(at.audit())


async def export(options: argparse.Namespace) -> None:
    with site(options.counselors) as at:
        populate(at.study, 240)
        await at.serve(people := await crowd(at.study, options.people or 500))
        folder, made = at.study.design.folder, 0

        async def keep_exporting() -> None:
            nonlocal made
            while True:
                await open_results(at)
                command = await asyncio.create_subprocess_exec(
                    COMMAND, "export", folder, "--out", folder / f"export{made}", stdout=DEVNULL, stderr=DEVNULL
                )
                assert await command.wait() == 0
                made += 1

        exporting = asyncio.create_task(keep_exporting())
        await _at_pace(at, people, min(options.seconds, 120))
        if exporting.done():
            await exporting
        exporting.cancel()
        print(f"Meanwhile, {made} times: the console's report and export, and the export command, of 240 more people")


async def _visit(at: Site, person: Person) -> tuple[str, float]:
    """The waits and CPU milliseconds a turn of a whole visit, by someone who lets reflection finish before they answer."""
    await at.at_rest()
    cpu, sent = at.cpu_seconds(), []
    for _ in range(ROUNDS):
        sent.append(await at.send(person))
        await asyncio.sleep(PAUSE_SECONDS)
    return added(sent), 1000 * (at.cpu_seconds() - cpu) / ROUNDS


async def _plain_visit(at: Site) -> tuple[float, float]:
    """CPU milliseconds a turn of the same visit to the plain chatbot: in all, and without its lesser handlers."""
    async with plain_chatbot(at.model.url) as chatbot:
        await chatbot.send("Hello.")  # in place of the greeting
        idle = await _idle(chatbot.cpu_seconds)
        cpu, other = chatbot.cpu_seconds(), chatbot.other_cpu_seconds
        for line in islice(lines(), ROUNDS):
            await chatbot.send(line)
            await asyncio.sleep(PAUSE_SECONDS)
        cpu, other = 1000 * (chatbot.cpu_seconds() - cpu) / ROUNDS, 1000 * (chatbot.other_cpu_seconds - other) / ROUNDS
    print(
        f"A plain chatbot: {cpu:.0f} ms of CPU a turn, {other:.0f} of them in handlers around the reply's; idle, {idle}"
    )
    return cpu, cpu - other


async def _idle(cpu_seconds: Callable[[], float]) -> str:
    await asyncio.sleep(PAUSE_SECONDS)
    cpu = cpu_seconds()
    await asyncio.sleep(IDLE_SECONDS)
    return f"{1000 * (cpu_seconds() - cpu) / IDLE_SECONDS:.1f} ms of CPU a second"


async def _at_pace(at: Site, people: Sequence[Person], seconds: float, rounds: float = np.inf) -> None:
    """Messages arrive at random, as a Poisson process, whether or not the server keeps up."""
    chance, idle, memory = Random(1), deque(people), dict[float, float]()
    cpu, began, due, minute = at.cpu_seconds(), time.perf_counter(), 0.0, 0

    async def take_turn(person: Person) -> None:
        await at.send(person)
        if at.rounds(person) >= rounds:
            await at.begin_next_visit(person)
        idle.append(person)

    async with asyncio.TaskGroup() as turns:
        while (due := due + chance.expovariate(len(people) / SECONDS_BETWEEN_MESSAGES)) < seconds:
            await asyncio.sleep(began + due - time.perf_counter())
            turns.create_task(take_turn(idle.popleft()))
            if int(due) not in memory:
                memory[int(due)] = at.megabytes()
            if due >= 60 * minute:
                print(f"Minute {minute}: {memory[int(due)]:.1f} MB after {len(at.sent)} turns", flush=True)
                minute = int(due // 60) + 1
    await at.at_rest()
    cpu, later = at.cpu_seconds() - cpu, {at: size for at, size in memory.items() if at > seconds / 2}
    growth = 60 * linear_regression(list(later), list(later.values())).slope
    print(
        f"{len(people)} online, {len(at.sent)} turns in {seconds:g} s: {added(at.sent)}; "
        f"{1000 * cpu / len(at.sent):.0f} ms of CPU a turn; at most {max(memory.values()):.0f} MB, "
        f"changing by {growth:+.1f} MB a minute in the second half; {at.audit()}"
    )


def main() -> None:
    loads = {each.__name__: each for each in (one, steady, visits, burst, long, export)} | {"postgres": on_postgres}
    parser = argparse.ArgumentParser(description=load.__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--loads", nargs="+", choices=loads, default=list(loads))
    parser.add_argument("--counselors", nargs="+", default=["baseline", "caplus"], help="one arm each")
    parser.add_argument("--people", type=int, help="instead of the load's own number")
    parser.add_argument("--seconds", type=float, default=300)
    parser.add_argument("--days", type=int, default=168)
    options = parser.parse_args()
    _, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (min(most_files, 10_000), most_files))
    print(f"The model alone takes {seconds_alone():.2f} s.")
    for name in options.loads:
        asyncio.run(loads[name](options))


if __name__ == "__main__":
    main()
