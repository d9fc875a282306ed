"""Each lesson's words are held to its solved fight."""

import numpy as np
import pytest

from trainer.course.run import FOE, NEXT, YOU, Sparring
from trainer.drills.generators import win_chances
from yomi.app import course, profiles
from yomi.core.progress import silent
from yomi.play.orders import Respond

PUNCH, DODGE, GRAB = range(3)
TAUGHT = {
    "moves": ["dodge", "punch", "grab", "punch"],
    "ties": ["punch", "dodge", "grab", "punch grab", "grab", "dodge"],
    "mix": ["dodge"],
    "weapon": ["grab", "grab", "punch", "dodge", "punch dodge"],
    "layers": ["grab", "dodge", "punch", "punch dodge grab"],
    "cliff": ["grab", "punch", "punch", "dodge grab", "punch grab"],
    "colossus": ["dodge", "grab", "punch", "grab", "punch grab"],
    "leaning": ["dodge", "punch", "dodge", "punch", "grab", "grab"],
    "stranger": ["dodge grab", "punch", "dodge", "grab", "punch"],
}
"""The moves that each part's words call right, in its first exchange."""
LESSONS = {lesson.key: lesson for lesson in course.lessons()}


def sparring(key, number, seed=1, **changes):
    part = LESSONS[key].parts[number - 1]
    part = part.model_copy(update={"changes": part.changes | changes})
    return Sparring(part, course.ring(LESSONS[key], part, silent), seed)


def opening(key, number, **changes):
    return sparring(key, number, **changes).match.decision


def right(question):
    return [option for option, verdict in zip(question.options, question.key, strict=True) if verdict.correct]


def play(run, pick):
    while not run.over:
        run.step(pick(run.now) if run.now.question else NEXT)
        run.save()
    return run.result


@pytest.mark.parametrize("key", LESSONS)
@pytest.mark.sweep
def test_the_solver_marks_right_what_the_lesson_teaches(key):
    parts = (
        sparring(key, number + 1) for number, part in enumerate(LESSONS[key].parts) if part.goal == "reply"
    )
    questions = [part.question for part in parts]
    assert [" ".join(right(question)) for question in questions] == TAUGHT[key]
    assert all(each.correct or each.cost > 0.02 for question in questions for each in question.key)


@pytest.mark.parametrize(
    ("key", "number", "move", "deed"),
    [
        ("weapon", 1, GRAB, "knock the sword"),
        ("weapon", 4, DODGE, "pick up"),
        ("cliff", 1, GRAB, "over the edge"),
    ],
)
def test_the_best_use_of_a_win_is_the_one_taught(key, number, move, deed):
    part = sparring(key, number)
    part.answer(move)
    (best,) = right(part.question)
    assert deed in best


def test_an_owned_tie_wins_two_match_ups_in_three():
    for number, move in enumerate((PUNCH, DODGE, GRAB), 1):
        won, _ = win_chances(opening("ties", number), YOU)
        assert won.sum(axis=1).tolist() == [2 if each == move else 1 for each in range(3)]
    assert opening("ties", 4).plan(FOE).highest[PUNCH] == pytest.approx(0)


def test_every_single_move_can_be_beaten_and_the_mix_cannot():
    decision = opening("mix", 2)
    assert decision.payoffs.min(axis=1).max() < decision.value(YOU) - 0.05
    assert (decision.plan(YOU).mix @ decision.payoffs).min() == pytest.approx(decision.value(YOU))


def test_the_hustler_catches_patterns_and_seldom_a_die():
    def unread(seed, pick):
        part = sparring("mix", 2, seed)
        while part.question:
            part.answer(pick(len(part.moves)))
        return part.latest.correct

    rng = np.random.default_rng(1)
    assert not unread(1, lambda _: PUNCH)
    assert sum(unread(seed, lambda _: rng.choice(3, p=[0.4, 0.3, 0.3])) for seed in range(20)) >= 15


def test_a_sword_on_the_floor_draws_grabs_and_best_play_is_slow_to_fetch_it():
    wanted, without = opening("weapon", 2), opening("weapon", 2, b={})
    assert wanted.plan(YOU).mix[GRAB] > without.plan(YOU).mix[GRAB] + 0.1
    assert wanted.payoffs[GRAB, DODGE] > wanted.value(YOU) + 0.1
    assert opening("weapon", 5).plan(FOE).highest[DODGE] == pytest.approx(0)
    assert opening("weapon", 4).plan(YOU).mix[DODGE] == pytest.approx(0.3, abs=0.03)


def test_staying_a_step_ahead_goes_round_the_ring():
    part = sparring("layers", 4)
    part.answer(PUNCH)
    for move in (GRAB, DODGE, PUNCH):
        assert right(part.question) == [part.question.options[move]]
        part.answer(move)


def test_a_habit_always_shows_before_it_is_marked():
    for seed in range(12):
        part = sparring("leaning", 6, seed)
        while not part.marking:
            part.answer(PUNCH)
        assert [move.other for move in part.moves] == [DODGE] * 3


def test_the_cliff_favours_the_punch_and_a_packed_in_dodge_is_fatal():
    edge = opening("cliff", 1)
    assert (edge.payoffs[GRAB, DODGE], edge.payoffs[DODGE, GRAB]) == (1, 0)
    assert edge.plan(YOU).mix[PUNCH] > 0.6 > 0.45 > opening("leaning", 1).plan(YOU).mix[PUNCH]
    chief = opening("cliff", 5)
    assert chief.plan(YOU).mix[PUNCH] > 0.7 and chief.plan(FOE).highest[PUNCH] == pytest.approx(0)
    assert "; step over the edge;" in dict(sparring("cliff", 3).question.stakes)["Your wins"]
    assert opening("cliff", 3).payoffs[DODGE, PUNCH] == 0
    punch, dodge, grab = opening("cliff", 4).plan(FOE).mix
    assert punch > 0.6 and dodge == pytest.approx(0) and grab > 0.1


def test_a_climber_wins_every_tie_and_holds_on_more_than_she_punches():
    decision = opening("colossus", 5)
    assert win_chances(decision, YOU)[0].diagonal().tolist() == [1, 1, 1]
    punch, dodge, grab = decision.plan(YOU).mix
    assert grab > punch > 0.2 and dodge == pytest.approx(0)
    assert decision.plan(FOE).mix[GRAB] == pytest.approx(0)


def test_the_stranger_is_met_with_every_move_until_he_has_shown_two_ties():
    assert opening("stranger", 1).plan(YOU).mix.min() > 0.2
    assert opening("stranger", 2).plan(YOU).mix[PUNCH] == 0


def test_a_dodge_on_the_edge_needs_more_than_eight_punches_in_ten():
    def best(punches):
        return (opening("leaning", 2).payoffs @ [punches, 0, 1 - punches]).argmax()

    assert (best(0.8), best(0.85)) == (PUNCH, DODGE)


@pytest.mark.parametrize("number", range(1, len(LESSONS) + 1))
@pytest.mark.sweep
def test_a_lesson_is_passed_by_its_idea_and_not_by_one_move(number):
    assert play(course.begin("Ann", number, silent, 1, guest=True), lambda now: right(now.question)[0]).passed
    for move in range(3):
        run = course.begin("Ann", number, silent, move, guest=True)
        assert not play(
            run, lambda now, move=move: now.question.options[move % len(now.question.options)]
        ).passed


def test_the_best_result_stands_and_missed_questions_are_kept():
    play(course.begin("Ann", 1, silent, 1), lambda now: right(now.question)[0])
    play(course.begin(" ann", 1, silent, 1), lambda now: "grab")
    assert (course.syllabus("ANN")[0].best, course.next_lesson("Ann")) == ("6 of 6", 2)
    assert [right(card.question) for card in profiles.profile_of("Ann").cards.values()] == [
        ["dodge"],
        ["punch"],
    ]
    assert course.next_lesson("Zed") == 1


def test_the_course_in_a_terminal(run, run_json):
    moves = "dodge\npunch\ngrab\n" + "p\n" * 5
    assert "Passed: 6 of 6 right." in run("drill", "--course", input=moves).stdout
    assert run_json("drill", "--course", input="q\n")["lessons"][0]["number"] == 2
    assert run_json("drill", "--course", "--no-save", input="q\n")["lessons"][0]["number"] == 1
    assert "lessons 1 to 9" in run("drill", "--course", 10, status=2).stderr
    assert "its own fights" in run("drill", "ledge", "--daily", status=2).stderr


def test_the_lesson_on_mixing_is_not_passed_by_one_who_does_not_mix():
    def pick(now):
        return "punch" if now.part.goal == "unread" else right(now.question)[0]

    run = course.begin("Ann", 3, silent, 1)
    assert (play(run, pick).share, run.result.passed) == (0.8, False)
    assert course.lesson_view(run).ending.headline == "Not yet: you were too easy to guess."
    assert course.syllabus("Ann")[2].standing == "not passed with 4 of 5, but too easy to guess"
    play(
        course.begin("Ann", 3, silent, 1),
        lambda now: right(now.question)[0] if now.part.say != run.lesson.parts[0].say else "grab",
    )
    assert course.syllabus("Ann")[2].standing == "passed with 4 of 5"


def test_a_lesson_that_is_left_carries_on_in_the_terminal_and_on_the_page(run):
    run("drill", "--course", input="dodge\npunch\n")
    assert course.syllabus("me")[0].underway and not course.syllabus("Zed")[0].underway
    assert course.KeptLesson.start("Zed", 1, silent).play.result.marked == 0
    kept = course.KeptLesson.start("ME", 1, silent)
    assert course.lesson_view(kept.play).part == 3
    kept.take(kept.order(Respond(answer="grab")))
    assert "Passed: 6 of 6 right." in run("drill", "--course", input="p\n" * 5).stdout
    assert not course.syllabus("me")[0].underway
    assert course.KeptLesson.start("me", 1, silent).play.result.marked == 0


def test_the_course_alone_shows_in_stats(run, run_json):
    run("drill", "--course", "--player", "Ann", input="dodge\npunch\ngrab\n" + "p\n" * 5)
    run("drill", "--course", "--player", "Ann", input="punch\n")
    for flags in ((), ("--player", "ann")):
        shown = run("stats", *flags).stdout
        assert "1 of 9 lessons passed." in shown and "passed with 6 of 6" in shown and "left halfway" in shown
    assert [each["passed"] for each in run_json("stats")["players"][0]["lessons"][:2]] == [True, False]
