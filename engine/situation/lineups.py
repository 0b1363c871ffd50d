"""The formations that can be named, each as its lines from back to front."""

# A role with its depth and its distance from the middle. One that is off the middle is a left and right pair.
# Only the proportions matter.
Line = list[tuple[str, float, float]]

BACK_FOUR: Line = [("centre_back", -12, 7), ("back", -8, 18)]
BACK_THREE: Line = [("centre_back", -12, 0), ("centre_back", -11, 12)]
BACK_FIVE: Line = [("centre_back", -8, 0), ("centre_back", -9, 8), ("wing_back", -7, 19)]
FLAT_FOUR: Line = [("central_midfielder", 3, 6), ("midfielder", 6, 19)]
ONE_UP: Line = [("striker", 16, 0)]
TWO_UP: Line = [("striker", 14, 6)]
THREE_UP: Line = [("striker", 16, 0), ("winger", 14, 18)]
HOLDING: Line = [("defensive_midfielder", -1, 0)]
PLAYMAKER: Line = [("attacking_midfielder", 9, 0)]
ELEVEN_A_SIDE: list[list[Line]] = [
    [BACK_FOUR, [*HOLDING, ("central_midfielder", 4, 10)], THREE_UP],
    [BACK_FOUR, FLAT_FOUR, TWO_UP],
    [BACK_FOUR, [("defensive_midfielder", -1, 6)], [*PLAYMAKER, ("winger", 10, 18)], ONE_UP],
    [BACK_FOUR, HOLDING, [("central_midfielder", 5, 7), ("midfielder", 6, 19)], ONE_UP],
    [BACK_FOUR, [("central_midfielder", 3, 0), ("central_midfielder", 3, 9), ("midfielder", 4, 20)], ONE_UP],
    [BACK_FOUR, [*HOLDING, ("central_midfielder", 3, 11)], PLAYMAKER, TWO_UP],
    [BACK_THREE, [("central_midfielder", 0, 6), ("wing_back", 1, 21)], THREE_UP],
    [BACK_THREE, [*HOLDING, ("central_midfielder", 4, 9), ("wing_back", 2, 21)], TWO_UP],
    [BACK_FIVE, [("defensive_midfielder", 2, 0), ("central_midfielder", 4, 11)], TWO_UP],
    [BACK_FIVE, FLAT_FOUR, ONE_UP],
]
# The MSL paper's Table 5: defenders, midfielders and attackers.
FIVE_A_SIDE: dict[str, list[Line]] = {
    "pyramid": [[("defender", -3, 3)], [("midfielder", 1, 0)], [("attacker", 5, 0)]],
    "wall": [[("defender", -2, 0), ("defender", -2, 4)], [], [("attacker", 5, 0)]],
    "square": [[("defender", -3, 3)], [], [("attacker", 3, 3)]],
    "diamond": [[("defender", -4, 0)], [("midfielder", 0, 4)], [("attacker", 4, 0)]],
    "Y": [[("defender", -5, 0)], [("midfielder", -1, 0)], [("attacker", 3, 3)]],
    "all or none": [[("defender", -5, 0)], [], [("attacker", 2, 0), ("attacker", 2, 4)]],
}
SIX_A_SIDE: list[list[Line]] = [
    [[("defender", -4, 3)], [("midfielder", 0, 0)], [("attacker", 4, 3)]],
    [[("defender", -4, 2)], [("midfielder", 1, 4)], [("attacker", 5, 0)]],
    [[("defender", -4, 0)], [("midfielder", 0, 0), ("midfielder", 0, 4)], [("attacker", 4, 0)]],
    [[("defender", -3, 0), ("defender", -3, 4)], [("midfielder", 2, 0)], [("attacker", 6, 0)]],
    [[("defender", -3, 0), ("defender", -3, 4)], [], [("attacker", 4, 3)]],
]


_LINE_UPS = [*ELEVEN_A_SIDE, *SIX_A_SIDE, *FIVE_A_SIDE.values()]
FORMATION_NAMES = [
    *dict.fromkeys("-".join(str(sum(1 + bool(r[2]) for r in line)) for line in lines) for lines in _LINE_UPS),
    *FIVE_A_SIDE,
]
POSITIONS = sorted({role for lines in _LINE_UPS for line in lines for role, _, _ in line})
