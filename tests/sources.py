"""A scripted game, saved as each kind of log. A writer takes a game and a folder, and returns the log."""

import bz2
import gzip
import json
import lzma
import zipfile

import numpy as np
import pandas as pd
import polars as pl
from kloppy import tracab as kloppy_tracab
from scipy.io import savemat
from scripted import TEAMS, as_table

NAMELESS = "a name that says nothing"
FIVE = ("1", "6", "7", "9", "11")  # the players who are kept on a small pitch
SMALL = np.array([18 / 105, 12 / 68])
KICK_OFF = 1_467_554_100_000
MSL_CALLS = {  # the letter for team A, the words, and Tech United's code for its own team
    "kick_off": ("K", "Kickoff", 31), "kick_in": ("T", "Throw In", 39), "free_kick": ("F", "Freekick", 35),
    "goal": ("A", "Goal+", 9), "start": ("s", "START", 23), "stop": ("S", "STOP", 24),
}  # fmt: skip


def saved(folder, content, name=NAMELESS):
    (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder / name


def text_records(game):
    """The 2D log's records after its header, as lists of words."""
    return [line.replace("(", " ").replace(")", " ").split() for line in game.rcg(4).splitlines()[1:]]


def rcg_json(game, folder, server=19):
    def record(kind, **fields):
        return {kind: fields} if server == 19 else {"type": kind, **fields}

    records = [record("server_param", half_time=300) if server == 19 else record("server_param", params={})]
    for kind, cycle, *words in text_records(game):
        if kind == "playmode":
            fields = {"mode": words[0]}
        elif kind == "team":
            teams = [{"name": words[side], "score": int(words[2 + side])} for side in (0, 1)]
            fields = dict(zip("lr", teams, strict=True)) if server == 19 else {"teams": teams}
        else:
            starts = [i for i, word in enumerate(words) if word in ("l", "r")]
            players = [
                {
                    "side": side,
                    "unum": int(n),
                    "type": 0,
                    "state": int(state, 16),
                    "x": float(x),
                    "y": float(y),
                }
                for side, n, _, state, x, y in (words[i : i + 6] for i in starts)
            ]
            fields = {"ball": {"x": float(words[1]), "y": float(words[2])}, "players": players}
        records.append(record(kind, time=int(cycle), **fields))
    return saved(folder, "JSON\n" * (server == 18) + "[\n" + ",\n".join(map(json.dumps, records)) + "\n]\n")


def tracking_csv(game, folder):
    names = [f"{'lr'[name[0] == 'b']}{name[1:]}" for name in game.places]
    header = "#,cycle,stopped,playmode,l_name,l_score,r_name,r_score,b_x,b_y"
    rows, mode, score = [], None, [0, 0]
    for index, (ball, places) in enumerate(game.frames):
        mode = game.calls.get(index, mode)
        if game.calls.get(index) in ("goal_l", "goal_r"):
            score[mode == "goal_r"] += 1
        coordinates = (np.array([ball, *places.values()]) * (1, -1)).round(4).ravel().tolist()
        rows.append([index + 1, index + 1, 0, f'"{mode}"', "Ash", score[0], "Beech", score[1], *coordinates])
    return saved(folder, as_table(rows, header + "".join(f",{name}_x,{name}_y" for name in names)))


def polars_table(game, _=None):
    return pl.DataFrame(list(game.rows()), ["time", "team", "player", "x", "y"], orient="row")


def parquet(game, folder):
    polars_table(game).write_parquet(folder / NAMELESS)
    return folder / NAMELESS


def wide_rows(game):
    return [
        [(index + 1) / 10, *np.array([ball, *places.values()]).round(3).ravel().tolist()]
        for index, (ball, places) in enumerate(game.frames)
    ]


def wide_header(game, form="{who}_{axis}"):
    people = ["ball", *(f"{TEAMS[name[0]]}_{name[1:]}" for name in game.places)]
    return ["time", *(form.format(who=who, axis=axis) for who in people for axis in "xy")]


def metrica(game, folder, rate=10):
    for side in "ab":
        numbers = [name[1:] for name in game.places if name[0] == side]
        lines = [
            ",,," + f"{TEAMS[side]},," * len(numbers) + ",",
            ",,," + "".join(f"{number},," for number in numbers) + ",",
            "Period,Frame,Time [s]," + "".join(f"Player{number},," for number in numbers) + "Ball,",
        ]
        for frame, (ball, places) in enumerate(game.frames, 1):
            shares = np.array([*(places[side + number] for number in numbers), ball]) / (105, -68) + 0.5
            lines.append(",".join(map(str, [1, frame, frame / rate, *shares.round(6).ravel()])))
        saved(folder, "\n".join(lines) + "\n", f"{TEAMS[side]}.csv")
    return folder


def skillcorner(game, folder, version=2):
    ids = {name: 100 + index for index, name in enumerate(game.places)}
    players = [
        {
            "id": 1000 + ids[name], "trackable_object": ids[name], "team_id": 1 + (name[0] == "b"),
            "number": int(name[1:]), "first_name": "Player", "last_name": name, "start_time": "00:00:00",
            "player_role": {"id": 0 if name[1:] == "1" else 8},
        }
        for name in game.places
    ]  # fmt: skip
    metadata = {
        "home_team": {"id": 1, "name": "Ash"}, "away_team": {"id": 2, "name": "Beech"}, "players": players,
        "ball": {"trackable_object": 55}, "referees": [], "pitch_length": 105, "pitch_width": 68,
        "home_team_score": 1, "away_team_score": 0,
    }  # fmt: skip
    frames = []
    for index, (ball, places) in enumerate(game.frames, 1):
        frame = {"frame": index, "period": 1, "possession": {"group": None}}
        ball_data = {"x": ball[0], "y": ball[1], "z": 0.1, "trackable_object": 55}
        if version == 2:
            data = [{"x": x, "y": y, "trackable_object": ids[name]} for name, (x, y) in places.items()]
            frames.append(frame | {"time": f"0:{index / 10:05.2f}", "data": [*data, ball_data]})
        else:
            data = [{"x": x, "y": y, "player_id": 1000 + ids[name]} for name, (x, y) in places.items()]
            frames.append(
                frame
                | {"timestamp": f"00:00:{index / 10:05.2f}", "player_data": data, "ball_data": ball_data}
            )
    saved(folder, json.dumps(metadata), "match.json")
    saved(folder, json.dumps(frames) if version == 2 else "\n".join(map(json.dumps, frames)), "tracking.json")
    return folder


def is_alive(game, index):
    """From a restart's kick until the next call."""
    mode = game.calls.get(index + 1) == "play_on" or game.calls[max(i for i in game.calls if i <= index)]
    return mode in (True, "play_on")


def tracab(game, folder):
    def squad(side):
        players = [
            {
                "PlayerID": f"{side}{n}",
                "FirstName": "Player",
                "LastName": f"{side}{n}",
                "JerseyNo": n,
                "StartingPosition": "S",
                "StartFrameCount": 100,
            }
            for n in range(1, 12)
        ]
        return {"LongName": TEAMS[side], "ShortName": TEAMS[side], "TeamID": side, "Players": players}

    metadata = {
        "GameID": 1, "FrameRate": 10, "PitchShortSide": 6800, "PitchLongSide": 10500,
        "Phase1HomeGKLeft": True, "Kickoff": "2020-01-01 12:00:00",
        "HomeTeam": squad("a"), "AwayTeam": squad("b"),
        **{f"Phase{n}{edge}Frame": 0 for n in range(1, 6) for edge in ("Start", "End")},
        "Phase1StartFrame": 100, "Phase1EndFrame": 100 + len(game.frames),
    }  # fmt: skip
    lines = []
    for index, (ball, places) in enumerate(game.frames):
        players = "".join(
            f"{int(name[0] == 'a')},{track},{name[1:]},{round(x * 100)},{round(y * 100)},0.00;"
            for track, (name, (x, y)) in enumerate(places.items(), 1)
        )
        state = "Alive" if is_alive(game, index) else "Dead"
        lines.append(
            f"{101 + index}:{players}:{round(ball[0] * 100)},{round(ball[1] * 100)},10,0.00,H,{state};:"
        )
    saved(folder, json.dumps(metadata), "meta.json")
    saved(folder, "\n".join(lines), "raw.dat")
    return folder


def kloppy_dataset(game, folder):
    return kloppy_tracab.load(tracab(game, folder) / "meta.json", folder / "raw.dat")


def msl_states(game):
    """(seconds, {name: place}, ball, holder) on an 18 x 12 m pitch with five a side."""
    holders = dict(game.touches.keys())
    return [
        (
            index / 10,
            {name: at * SMALL for name, at in places.items() if name[1:] in FIVE},
            ball * SMALL,
            holders.get(index),
        )
        for index, (ball, places) in enumerate(game.frames)
    ]


def msl_calls(game):
    """(seconds, call, team) with a START one second before each restart's kick."""
    calls = []
    for index, mode in game.calls.items():
        if mode == "play_on":
            calls.append(((index - 10) / 10, "start", None))
        else:
            calls += [((index - 0.9) / 10, "stop", None), (index / 10, mode[:-2], "lr".index(mode[-1]))]
    return [*calls, ((len(game.frames) - 0.9) / 10, "stop", None)]


def referee_file(calls, version=1, names=("Ash", "Beech")):
    lines = ["New BaseStation"]
    for time, call, team in calls:
        letter, words, _ = MSL_CALLS[call]
        rest = f"{letter.lower() if team else letter},{words}"
        if version == 2:
            rest = f"{words},{'' if team is None else names[team]}"
        lines.append(f"{KICK_OFF + round(time * 1000)},00:00(00:00),1st Half,{rest}")
    return "\n".join(lines) + "\n"


def own_frame(place, team):
    sign = 1 if team == "a" else -1
    return [-sign * place[1], sign * place[0], 0]


def world_states(states, team, dead_ball=False, unseen=()):
    """`unseen` robots are reported by their own team, but are not there for the other to see."""
    entries = [
        {
            "teamName": TEAMS[team],
            "timestamp": KICK_OFF + round(time * 1000),
            "worldstate": {
                "intention": "Win",
                "robots": [
                    {
                        "id": int(name[1:]),
                        "pose": own_frame(place, team),
                        "ballEngaged": int(name == holder),
                        "intention": "Dribble" if name == holder else "unknown",
                    }
                    for name, place in places.items()
                    if name[0] == team
                ],
                "balls": [
                    {
                        "position": own_frame((0, 6) if dead_ball else ball, team),
                        "confidence": -100 if dead_ball else 1,
                    }
                ],
                "obstacles": [
                    {"position": own_frame(place, team)[:2], "confidence": 1}
                    for name, place in places.items()
                    if name[0] != team and name not in unseen
                ],
            },
        }
        for time, places, ball, holder in states
    ]
    return json.dumps(entries)


def zipped(folder, referee, a=None, b=None):
    with zipfile.ZipFile(folder / NAMELESS, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in (("game.msl", referee), ("game.A.msl", a), ("game.B.msl", b)):
            if text is not None:
                archive.writestr(name, text)
    return folder / NAMELESS


def refbox_files(game, version=1):
    """Ash's ball is dead, as in real logs."""
    states = msl_states(game)
    return (
        referee_file(msl_calls(game), version),
        world_states(states, "a", dead_ball=True),
        world_states(states, "b"),
    )


def unzipped_refbox(game, folder):
    for name, text in zip(("game.msl", "game.A.msl", "game.B.msl"), refbox_files(game), strict=True):
        saved(folder, text, name)
    return folder


def replay(game, folder):
    """Ash's view. Its robots are numbered by their slots, and all play `Ourball`."""
    sizes = {"pose": 3, "ball": 3, "opponent": 30} | dict.fromkeys(
        ("ballFound", "active", "robotInField", "CPB", "refboxcommand", "roleId", "skillid", "activePlay"), 1
    )
    states, calls, rows, turtles = msl_states(game), msl_calls(game), [], []
    for number in range(1, 12):
        name, fields = f"a{number}", {field: [] for field in sizes}
        for time, places, ball, holder in states:
            _, call, team = [call for call in calls if call[0] <= time + 1e-9][-1]
            opponents = [
                value
                for who, at in places.items()
                if who[0] == "b"
                for value in (*own_frame(at, "a")[:2], 0.4)
            ]
            values = {
                "pose": own_frame(places.get(name, (0, 0)), "a"), "ball": own_frame(ball, "a"),
                "opponent": opponents + [0] * 15, "ballFound": 1, "active": name in places,
                "robotInField": 1, "CPB": name == holder,
                "refboxcommand": MSL_CALLS[call][2] + (team or 0) * (1 + (call == "goal")),
                "roleId": 6 if number == 1 else 1, "skillid": int(name == holder), "activePlay": 19,
            }  # fmt: skip
            for field, value in values.items():
                fields[field].append(np.atleast_1d(value))
        turtles.append({})
        for field, size in sizes.items():
            turtles[-1][f"idx_{field}"] = np.arange(len(rows) + 1, len(rows) + 1 + size)
            rows += list(np.array(fields[field], float).T)
    settings = {
        "fieldlength": 18,
        "fieldwidth": 12,
        "goalwidth": 2,
        "role_attacker_main": 1,
        "role_goalkeeper": 6,
    }
    times = 738_595 + np.array([state[0] for state in states]) / 86400
    content = {"data": np.array(rows), "time": times, "metadata": {"var": settings, "turtle": turtles}}
    savemat(folder / NAMELESS, {"replay": content}, appendmat=False, do_compression=True)
    return folder / NAMELESS


SOURCES = {
    "ULG4": lambda game, folder: saved(folder, game.rcg(4)),
    "ULG5, gzip": lambda game, folder: saved(folder, gzip.compress(game.rcg(5).encode())),
    "ULG6, CRLF, xz": lambda game, folder: saved(
        folder, lzma.compress(game.rcg(6).replace("\n", "\r\n").encode())
    ),
    "NUL padding": lambda game, folder: saved(folder, game.rcg() + "\0" * 224),
    "JSON of server 19": rcg_json,
    "JSON of server 18": lambda game, folder: rcg_json(game, folder, server=18),
    "tracking CSV": tracking_csv,
    "long table": lambda game, folder: saved(folder, game.table()),
    "long table, bzip2": lambda game, folder: saved(folder, bz2.compress(game.table().encode())),
    "wide table": lambda game, folder: saved(folder, as_table(wide_rows(game), ",".join(wide_header(game)))),
    "Parquet": parquet,
    "Metrica": metrica,
    "SkillCorner 2": skillcorner,
    "SkillCorner 3": lambda game, folder: skillcorner(game, folder, version=3),
    "Tracab": tracab,
    "MSL RefBox 1": lambda game, folder: zipped(folder, *refbox_files(game)),
    "MSL RefBox 2": lambda game, folder: zipped(folder, *refbox_files(game, version=2)),
    "MSL unzipped": unzipped_refbox,
    "MSL, one team": lambda game, folder: zipped(
        folder, refbox_files(game, 2)[0], world_states(msl_states(game), "a")
    ),
    "MSL replay": replay,
    "polars": polars_table,
    "pandas": lambda game, _: pd.DataFrame(polars_table(game).to_dict(as_series=False)),
    "wide pandas": lambda game, _: pd.DataFrame(wide_rows(game), columns=wide_header(game)).set_index("time"),
    "kloppy": kloppy_dataset,
}
ON_DISK = list(SOURCES)[:-4]
