"""Logs of decisions: finding their columns, and a small example to edit."""

import re

from probcore.dataset import Table, as_dataset
from probcore.results import repeatable

_NAMES = {
    "next_state": r"next|after|new.?state|^to\b|^to_|s'|下一",
    "reward": r"reward|profit|payoff|gain|revenue|utility|^r$|奖励|收益",
    "action": r"action|decision|choice|treatment|^a$|动作|行动",
    "state": r"state|status|condition|before|^from|^s$|状态",
}

# State, action, next state, probability and reward, for a machine that earns less as it wears.
UPKEEP_EXAMPLE = (
    ("good", "run", "good", 0.8, 100.0),
    ("good", "run", "worn", 0.2, 100.0),
    ("good", "service", "good", 1.0, 30.0),
    ("worn", "run", "worn", 0.6, 70.0),
    ("worn", "run", "broken", 0.4, 70.0),
    ("worn", "service", "good", 0.9, -20.0),
    ("worn", "service", "worn", 0.1, -20.0),
    ("broken", "service", "worn", 0.3, -80.0),
    ("broken", "service", "broken", 0.7, -80.0),
    ("broken", "replace", "good", 1.0, -300.0),
)


@repeatable
def suggest_log(data: Table) -> dict[str, str]:
    """Any columns whose names suggest `state`, `action`, `reward` and `next_state`."""
    data = as_dataset(data)
    found: dict[str, str] = {}
    for role, pattern in _NAMES.items():
        for name in data.columns:
            fits = name not in found.values() and re.search(pattern, name, re.IGNORECASE)
            if fits and (role != "reward" or data[name].holds_numbers):
                found[role] = name
                break
    return found
