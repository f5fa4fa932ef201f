"""A person filling in a form, one section at a time."""

from typing import NamedTuple
from urllib.parse import parse_qs

from .files import RANKS
from .forms import EMAIL, questions


class FormRefused(Exception):
    """The person could not have sent this response."""


class Visit(NamedTuple):
    sections: list  # The first section goes by the form's own title.
    taps: int  # Questions whose answer was not already filled in by the link.


def check_open(drive, form, email):
    if not form.published or drive.is_trashed(form.file):
        raise FormRefused("The form is not published.")
    if not form.accepting:
        raise FormRefused("The form is not accepting responses.")
    invited = any((who, "published") in form.file.permissions for who in ("anyone", (email or "").lower()))
    if not invited and RANKS[drive.role(form.file, email)] < RANKS["writer"]:
        raise FormRefused(f"The form is not open to {email or 'people who are signed out'}.")
    if form.collects_email and not email:
        raise FormRefused("The form asks for an email address.")


def _sections(form):
    sections = [(None, form.info.get("title", ""), [])]
    for item in form.items:
        if "pageBreakItem" in item:
            sections.append((item["itemId"], item.get("title", ""), []))
        sections[-1][2].extend(questions(item))
    return sections


def _flatten(answers):
    """Answers as lists of text by column title. A grid may be given as {row: answer}."""
    flat = {}
    for title, answer in answers.items():
        if isinstance(answer, dict):
            flat |= _flatten({f"{title} [{row}]": each for row, each in answer.items()})
        else:
            picks = answer if isinstance(answer, list | tuple | set) else [answer]
            flat[title] = [str(pick) for pick in picks if pick not in (None, "")]
    return flat


def _answer(question, given, prefilled):
    """The picks for one question, and where they lead, if anywhere."""
    picks, choice = prefilled if given is None else given, question.choice or {}
    options = {option["value"]: option for option in choice.get("options", []) if not option.get("isOther")}
    other = next((option for option in choice.get("options", []) if option.get("isOther")), None)
    if not picks and question.required and choice.get("type") == "RADIO" and len(choice["options"]) == 1:
        picks = list(options)
    if question.required and not "".join(picks).strip():
        raise FormRefused(f"{question.title!r} is required.")
    if len(picks) > 1 and choice.get("type") != "CHECKBOX":
        raise FormRefused(f"{question.title!r} takes one answer.")
    if not choice or not picks:
        return picks, None
    if other is None and (strays := [pick for pick in picks if pick not in options]):
        raise FormRefused(f"{question.title!r} offers {list(options)}, not {strays[0]!r}.")
    chosen = options.get(picks[0], other)
    ordered = [value for value in options if value in picks] + [pick for pick in picks if pick not in options]
    return ordered, chosen.get("goToSectionId") or chosen.get("goToAction")


def walk(form, query, answers, email):
    """The response by question id, and how the visit went."""
    prefills, answers, sections = parse_qs(query), _flatten(answers), _sections(form)
    places = {section[0]: index for index, section in enumerate(sections)}
    places |= {"RESTART_FORM": 0, "SUBMIT_FORM": len(sections)}
    response = {EMAIL: email} if form.collects_email else {}
    visited, met, taps, index = [], set(), 0, 0
    while index < len(sections):
        if index in visited:
            raise FormRefused("These answers go round in a circle.")
        visited.append(index)
        route = "NEXT_SECTION"
        for question in sections[index][2]:
            met.add(question.title)
            prefilled = prefills.get(f"entry.{int(question.id, 16)}", [])
            picks, leads_to = _answer(question, answers.get(question.title), prefilled)
            taps += sorted(picks) != sorted(prefilled)
            route = leads_to or route  # The last routing question of a section decides.
            if picks:
                response[question.id] = ", ".join(picks)
        if route != "NEXT_SECTION" and route not in places:
            raise FormRefused(f"The form leads to the deleted section {route}.")
        index = places.get(route, index + 1)
    if unmet := sorted(answers.keys() - met):
        raise FormRefused(f"Never asked: {unmet}.")
    return response, Visit([sections[index][1] for index in visited], taps)
