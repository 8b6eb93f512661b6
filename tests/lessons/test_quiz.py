"""The quiz: each key comes from running its code, and stays unseen until the answers are in."""

import ast
import json
import re
from http import HTTPMethod, HTTPStatus
from urllib.parse import unquote

import pytest

import liarlab as lab
from liarlab.cli.main import main
from liarlab.lessons.checking import hand_in
from liarlab.lessons.checking.record import FOLDER, Record
from liarlab.lessons.content import questions
from liarlab.lessons.widgets import quiz
from liarlab.lessons.widgets.quiz import quiz_questions
from tests.helpers import ROOT

QUESTIONS = quiz_questions("before") | quiz_questions("after")


def functions(code):
    exec(code, names := {})
    return {name: each for name, each in names.items() if callable(each)}


def passes(code, *arguments):
    try:
        list(functions(code).values())[-1](*arguments)
    except AssertionError:
        return False
    return True


def without_condition(code, place):
    tree = ast.parse(code)
    del tree.body[0].body[0].value.values[place]
    return ast.unparse(tree)


def never_fails(code, name, inputs):
    (test,) = (ast.unparse(each) for each in ast.parse(code).body if each.name == name)
    return all(passes(test, each) for each in inputs)


def noticed(code, number):
    assert passes(code)
    return sum(not passes(without_condition(code, place)) for place in range(3)) == int(number)


def shows_the_second_check(code, arguments):
    (whole,), (cut,) = (functions(each).values() for each in (code, without_condition(code, 1)))
    return not whole(*eval(arguments)) and cut(*eval(arguments))


def false_alarm(code, value, keeps):
    return keeps(eval(value)) and not passes(code, eval(value))


def gets_through(code, body, parameter, right, sample):
    (wrong,) = functions(f"def wrong({parameter}): {body}").values()
    assert passes(code, right) and wrong(sample) != right(sample)
    return passes(code, wrong)


PROOFS = {
    "before-never-fails": (never_fails, HTTPStatus),
    "after-never-fails": (never_fails, HTTPMethod),
    "before-hidden-check": (noticed,),
    "after-hidden-check": (noticed,),
    "before-smallest-lie": (shows_the_second_check,),
    "after-smallest-lie": (shows_the_second_check,),
    "before-false-alarm": (false_alarm, lambda photo: sorted(photo["tags"]) == ["sea", "sky"]),
    "after-false-alarm": (false_alarm, lambda reading: -90 <= reading.get("celsius", 99) <= 60),
    "before-not-proved": (gets_through, "prices", sorted, [3, 1, 2]),
    "after-not-proved": (gets_through, "price", lambda price: price * 0.9, 200),
}


@pytest.mark.parametrize("id", QUESTIONS)
def test_running_the_code_picks_the_key_and_no_other_choice(id):
    question, (proof, *given) = QUESTIONS[id], PROOFS[id.removeprefix("quiz-")]
    proved = [
        x for x in question["choices"] if proof(question["code"], x["say"].strip("`"), *given)
    ]
    assert proved == [x for x in question["choices"] if x.get("right")] and len(proved) == 1


def test_the_parts_ask_the_same_kinds_of_question_on_code_that_no_lesson_shows():
    before, after = ([id.split("-", 2)[2] for id in quiz_questions(part)] for part in quiz.PARTS)
    assert before == after and len(before) == 5
    course = "".join(each.read_text(encoding="utf-8") for each in ROOT.glob("solutions/*.ipynb"))
    for question in QUESTIONS.values():
        assert not [x for x in re.findall(r"def \w+\(.*\)", question["code"]) if x in course]


@pytest.fixture
def learner(tmp_path, monkeypatch):
    def new(name):
        (tmp_path / name).mkdir(exist_ok=True)
        record = Record(tmp_path / name / FOLDER)
        for module in (quiz, hand_in):
            monkeypatch.setattr(module, "RECORD", record)
        return record

    return new


def answers(part, right):
    """With the first `right` of them right."""
    return {
        id: next(x["say"] for x in each["choices"] if x.get("right", False) == (place < right))
        for place, (id, each) in enumerate(quiz_questions(part).items())
    }


def test_no_key_reaches_the_page_before_the_end_and_the_first_answers_count(learner):
    learner("a")
    panel, given = lab.quiz("before"), answers("before", 2)
    panel.move(dict([*given.items()][:4]), again=True).move(given)
    assert not re.search(
        "[✓✗]|is always true|You got", json.dumps(panel.state(), ensure_ascii=False)
    )
    assert panel.move({}, again=True).text == "You got 2 of 5."
    assert "is always true" in panel.html
    assert panel.move(answers("before", 5), again=True).text == "You got 2 of 5."
    learner("a")  # a new kernel
    assert lab.quiz("before").move(answers("before", 5), again=True).text == "You got 2 of 5."


def test_the_room_is_the_same_from_handed_in_files_as_from_folders(learner, tmp_path, capsys):
    id, question = next(iter(questions().items()))
    right, wrong, *_ = sorted(question["choices"], key=lambda choice: not choice.get("right"))
    (inbox := tmp_path / "inbox").mkdir()
    for name, scores in {"a": (1, 4), "b": (2, 5), "zoë": (0,)}.items():
        record = learner(name)
        record.add("read-names")
        record.add_try("or-checker", "missed")
        for choice in (right, wrong) if name == "a" else (wrong, right):
            record.add_answer(id, choice["say"])
        for part, score in zip(quiz.PARTS, scores, strict=False):
            lab.quiz(part).move(answers(part, score), again=True)
        file, text = re.search('download="(.*?)" href=".*?,(.*?)"', lab.hand_in(name).html).groups()
        (inbox / file).write_text(unquote(text), encoding="utf-8")

    earlier = {hand_in.KEY: {"read-names": []}}
    (inbox / "liarlab-a (1).json").write_text(json.dumps(earlier))  # one learner, counted once
    assert main(["progress", str(inbox)]) == 0
    shown = capsys.readouterr().out
    assert main(["progress", *(str(tmp_path / name) for name in ("a", "b", "zoë"))]) == 0
    assert capsys.readouterr().out == shown
    assert "never-fails 2 of 3 2 of 2" in " ".join(shown.split())
    assert "2 learners who took both: 1.5 before, 4.5 after" in shown
    assert f"2 of 3 said: {wrong['say']}" in shown and "zoë: or-checker (stuck" in shown


@pytest.mark.parametrize("text", ["nul", "[]", "[" * 99_999, "1", '{"read-names": "x"}'], ids=len)
def test_a_damaged_file_is_named_and_hides_no_other(tmp_path, capsys, text):
    made_up = {"\x1b[2J": [], "read-names.tries": ["=1+1"], "inherited-check.answers": ["=1+1"]}
    (tmp_path / "liarlab-a.json").write_text(json.dumps({hand_in.KEY: made_up}), "utf-16")
    (tmp_path / "liarlab-b.json").write_text(f'{{"{hand_in.KEY}": {text}}}')
    code = main(["progress", str(tmp_path)])
    shown, trouble = capsys.readouterr()
    assert code == 2 and "liarlab-b.json: it is not" in trouble
    assert "Nobody is stuck" in shown and not re.search("\x1b|=1", shown)
