"""An episode as a paragraph: the lead, then the few moments that mattered, in the order they came."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from engine.actions import Action
from engine.match import frames_in
from engine.touches import Hold
from engine.vocabulary import ActionKind, Outcome
from explain.prose import frame
from explain.prose.plan import TurningPoint
from explain.prose.telling import Telling
from explain.prose.words import counted, duration, listed
from grammar.plays import PLACEHOLDER
from playbook.sightings import Sighting

SURE = 0.75  # an intention less likely than this is worded as uncertain
LONG_HOLD = frames_in(5)


@dataclass(frozen=True)
class Sentence:
    text: str
    start: int  # the frames that bear it out
    end: int


def tell_episode(telling: Telling, lost_by: Hold | None) -> list[Sentence]:
    """`lost_by` is the last hold of the episode before."""
    joined: list[Sentence] = []
    for sentence in dict.fromkeys(_sentences(telling, lost_by)):  # two actions of one hold share its link
        joined[-1:] = _run_on(telling, joined[-1], sentence) if joined else [sentence]
    return joined


def _sentences(telling: Telling, lost_by: Hold | None) -> Iterator[Sentence]:
    episode, plan = telling.episode, telling.plan
    if lead := frame.lead(telling):
        yield Sentence(lead, episode.start, episode.end)

    told_last = (plan.shot, frame.ending_pass(telling))
    actions = [
        a for a in episode.own(ActionKind.PASS, ActionKind.DRIBBLE, ActionKind.SHOT) if a not in told_last
    ]
    first = actions[0] if actions else None
    if first and first.is_restart and first.completed:
        if not _is_singled_out(telling, first):
            yield _about(
                first, _with_intentions(telling, first, frame.opening(telling, actions.pop(0), lost_by))
            )
    elif not _only_a_stray_restart(telling):
        yield Sentence(frame.opening(telling, None, lost_by), episode.start, episode.start)

    last = actions[-1] if actions else None
    runs_in = plan.shot and last and last.kind is ActionKind.DRIBBLE and last.end == plan.shot.start
    run = actions.pop() if runs_in and last and not _is_singled_out(telling, last) else None
    yield from _middle(telling, actions)

    if plan.shot:
        yield from _link(telling, plan.shot.player, plan.shot.start)
        text = frame.finish(telling, plan.shot, run)
        yield Sentence(
            _with_intentions(telling, run or plan.shot, text), (run or plan.shot).start, plan.shot.end
        )
    else:
        if episode.outcome is Outcome.TURNOVER and episode.holds:
            yield from _link(telling, episode.holds[-1].player, episode.holds[-1].last)
        if episode.own_holds:
            yield from _long_hold(telling, episode.own_holds[-1].last)
        yield Sentence(frame.ending(telling), episode.end, episode.end)


def _only_a_stray_restart(telling: Telling) -> bool:
    """Then the sentence about that pass says how the episode began."""
    actions = telling.episode.own(ActionKind.PASS, ActionKind.DRIBBLE, ActionKind.SHOT)
    return len(actions) == 1 and actions[0].is_restart and actions[0].kind is ActionKind.PASS


def _about(action: Action, text: str) -> Sentence:
    return Sentence(text, action.start, action.end)


def _in_play(telling: Telling, action: Action) -> bool:
    """Whether the play's own sentence stands for this action."""
    play = telling.plan.play
    return play is not None and action.kind is not ActionKind.SHOT and play.includes(action)


def _turning(telling: Telling, action: Action) -> TurningPoint | None:
    turning = telling.plan.turning_point
    return turning if turning and turning.action is action else None


def _is_singled_out(telling: Telling, action: Action) -> bool:
    return _in_play(telling, action) or _turning(telling, action) is not None


def _middle(telling: Telling, actions: list[Action]) -> Iterator[Sentence]:
    """The play, the turning point, earlier shots and the last pass; the passes between them in a clause."""
    plan = telling.plan
    passes = [action for action in actions if action.kind is ActionKind.PASS]
    in_play = [action for action in actions if _in_play(telling, action)]
    skipped: list[Action] = []
    off_ball_play = None if in_play else plan.play  # no action stands for it, so it is told when it is over
    for action in actions:
        if off_ball_play and action.start >= off_ball_play.end:
            yield from _passing(telling, skipped)
            yield _play_sentence(telling, off_ball_play)
            skipped, off_ball_play = [], None
        is_last_pass = (
            bool(passes) and action is passes[-1] and (plan.shot is not None or not action.completed)
        )
        if not (
            action in in_play or action is plan.key_action or is_last_pass or action.kind is ActionKind.SHOT
        ):
            skipped += [action] if action.to is not None else []
            continue
        if action not in in_play[1:]:  # the play's own sentence stands for the passes between its steps
            yield from _passing(telling, skipped)
            yield from _link(telling, action.player, action.start)
            yield from _long_hold(telling, action.start)
        skipped = []
        if plan.play and action in in_play:
            yield from _part_of_play(telling, plan.play, action, in_play)
        else:
            yield _about(action, _with_intentions(telling, action, _move(telling, action)))
            if turning := _turning(telling, action):
                yield _about(action, telling.say("turning_point.that", rise=_rise(telling, turning)))
    yield from _passing(telling, skipped)
    if off_ball_play:
        yield _play_sentence(telling, off_ball_play)


def _part_of_play(
    telling: Telling, play: Sighting, action: Action, actions: list[Action]
) -> Iterator[Sentence]:
    turning, key = _turning(telling, action), telling.plan.key_action
    sentence = _play_sentence(telling, play)
    # Intentions go before the play's sentence if that opens with a player and tells the key action.
    opens_with_player = _subject(telling, sentence.text) is not None
    says_it_all = len(actions) == 1 and opens_with_player
    if action is actions[0]:
        if key and key in actions and opens_with_player and (says_it_all or not _turning(telling, key)):
            sentence = replace(sentence, text=_with_intentions(telling, key, sentence.text))
        yield sentence
    if turning and says_it_all:
        yield _about(action, telling.say("turning_point.that", rise=_rise(telling, turning)))
    elif turning:
        text = telling.tell(f"turning_point.{action.kind}", action, rise=_rise(telling, turning))
        yield _about(action, _with_intentions(telling, action, text))


def _passing(telling: Telling, passes: list[Action]) -> Iterator[Sentence]:
    if len(passes) == 1:
        yield from _link(telling, passes[0].player, passes[0].start)
        yield _about(passes[0], _move(telling, passes[0]))
    elif passes:
        more = "" if passes[0] is telling.episode.own(ActionKind.PASS)[0] else "more "
        text = telling.tell("move.passes", passes[-1], passes=counted(len(passes), "pass", f"{more}passes"))
        text = telling.say("move.many", passes=text) if text[0].isdigit() else text  # not a shirt number
        yield Sentence(text[0].upper() + text[1:], passes[0].start, passes[-1].end)


def _move(telling: Telling, action: Action) -> str:
    if action.kind is ActionKind.SHOT:
        return telling.say("move.early_shot", None, **frame.shot_slots(telling, action))
    if action.is_restart and action.completed:
        return frame.opening(telling, action, None)
    if action.kind is ActionKind.DRIBBLE or action.completed:
        return telling.tell(f"move.{action.kind}", action)
    if (opponent := frame.met_by(telling, action)) is None:
        return telling.tell("move.stray", action)
    return telling.tell("move.cut_off", action, opponent=telling.view.name(opponent))


def _link(telling: Telling, player: int, moment: int) -> Iterator[Sentence]:
    """How the ball came to the player who has it, if it came from a team-mate but not as a pass."""
    episode = telling.episode
    holds = [hold for hold in episode.holds if hold.first <= moment]
    while holds and holds[-1].player != player:
        holds.pop()
    mates = [hold for hold in holds[:-1] if hold.team == episode.team]
    if not mates or holds[-1].team != episode.team or mates[-1].player == player:
        return
    before, hold = holds[-2:]
    if not any(action.to == player and action.end == hold.first for action in episode.actions):
        key = "move.loose" if before.team == episode.team else "move.deflection"
        text = telling.say(key, opponent=telling.view.name(before.player), player=telling.view.name(player))
        yield Sentence(text, before.last, hold.first)


def _long_hold(telling: Telling, last: int) -> Iterator[Sentence]:
    """The hold that ended in that frame, if the player kept the ball for long without getting anywhere."""
    episode = telling.episode
    if any(action.end == last for action in episode.own(ActionKind.DRIBBLE)):
        return
    for hold in episode.own_holds:
        if hold.last == last and last - hold.first >= LONG_HOLD and last != episode.restart_kick:
            player = telling.view.name(hold.player)
            yield Sentence(
                telling.say("move.held", player=player, duration=duration(last - hold.first)),
                hold.first,
                last,
            )


def _play_sentence(telling: Telling, sighting: Sighting) -> Sentence:
    names = {
        role: telling.view.name(player) for role, player in (sighting.roles | sighting.opponents).items()
    }
    say = telling.play_of(sighting).say
    # A role that only a skipped step uses has no player.
    if say and set(PLACEHOLDER.findall(say)) <= names.keys():
        said = PLACEHOLDER.sub(lambda role: names[role[1]], say[0].upper() + say[1:])
        text = said if said.endswith((".", "!", "?")) else f"{said}."
    else:
        players = [names[role] for role in sighting.roles] or [telling.match.teams[sighting.team]]
        key = "move.play" if len(players) > 1 else "move.solo_play"
        text = telling.say(key, players=listed(players), play=telling.play_name(sighting))
    return Sentence(text, sighting.start, sighting.end)


def _rise(telling: Telling, turning: TurningPoint) -> str:
    before, after = f"{turning.before:.2f}", f"{turning.after:.2f}"
    return telling.say(f"turning_point.{turning.rating}", before=before, after=after)


def _with_intentions(telling: Telling, action: Action, sentence: str) -> str:
    if action is not telling.plan.key_action or not telling.plan.intentions:
        return sentence
    intentions = [
        telling.say(
            "move.intention",
            player=telling.view.name(span.player),
            hedge="" if span.probability >= SURE else telling.say("move.hedge"),
            phrase=telling.intention(span.word),
        )
        for span in telling.plan.intentions
    ]
    if _subject(telling, sentence) is None:
        sentence = sentence[0].lower() + sentence[1:]
    return telling.say("move.with", intentions=listed(intentions), sentence=sentence)


def _subject(telling: Telling, sentence: str) -> str | None:
    """The team-mate with whose name a sentence begins."""
    names = (telling.view.name(player) for player in telling.match.squad(telling.episode.team))
    return next((name for name in names if sentence.startswith((f"{name} ", f"{name}'", f"{name},"))), None)


def _run_on(telling: Telling, before: Sentence, after: Sentence) -> list[Sentence]:
    """Two sentences as they read best in a row: `to 9. 9 shot` and `to 0.58. 9 shot` would both stumble."""
    subject = _subject(telling, after.text)
    if subject is None:
        return [before, after]
    rest = after.text.removeprefix(f"{subject} ")
    handed_on = before.text.endswith((f" to {subject}.", f" for {subject}.")) and ", who " not in before.text
    if handed_on and rest != after.text and not rest.startswith("and ") and ", who " not in rest:
        return [
            Sentence(
                telling.say("move.relative", sentence=before.text[:-1], rest=rest), before.start, after.end
            )
        ]
    if subject.isdigit() and before.text[-2].isdigit():
        return [before, replace(after, text=f"{telling.match.teams[telling.episode.team]} {after.text}")]
    return [before, after]
