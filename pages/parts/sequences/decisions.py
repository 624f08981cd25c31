"""The best action in each state, from the table's log or from an example to edit."""

import streamlit as st

import probcore as pc
from pages.parts import (
    ask,
    current_dataset,
    offer_example,
    pick_one,
    pick_view,
    section,
    show_answer,
    show_exports,
    show_table,
)
from pages.parts.editable import edit_rows

_ROLES = {"state": "State", "action": "Action", "reward": "Reward", "next_state": "Next state"}
_LOG, _EXAMPLE = "This table's log", "An example to edit"
_METHODS = {"Policy iteration": "policy", "Value iteration": "value"}


def show() -> None:
    found = ask(pc.sequences.suggest_log, current_dataset())
    is_log = len(found) == len(_ROLES)
    sources = [_LOG, _EXAMPLE] if is_log else [_EXAMPLE, _LOG]
    if pick_view("Source", sources, "sequences_source", label_visibility="collapsed") == _LOG:
        _show_policy(_from_log(found))
        return
    st.caption("An invented machine earns less as it wears. Change its chances and rewards, or add rows.")
    # Side by side, so that the table stays put while a half-made edit is refused.
    answer, editor = st.columns([3, 4], gap="medium")
    with editor:
        types = dict(zip(pc.sequences.OUTCOME_COLUMNS, (str, str, str, float, float), strict=True))
        outcomes = edit_rows(pc.sequences.UPKEEP_EXAMPLE, types, "sequences_outcomes")
    with answer, section():
        _show_policy(ask(pc.sequences.DecisionProcess.from_outcomes, outcomes))


def _from_log(found: dict[str, str]) -> "pc.sequences.DecisionProcess":
    data = current_dataset()
    with st.container(horizontal=True):
        chosen = {
            role: pick_one(label, [None, *data.columns], f"sequences_log_{role}", found.get(role))
            for role, label in _ROLES.items()
        }
    named = {role: column for role, column in chosen.items() if column is not None}
    if len(named) < len(_ROLES):
        offer_example(
            "A log has a row per decision: the state, the action, the reward and the next state.",
            "machine_log",
        )
    return ask(pc.sequences.DecisionProcess.fit, data, **named)


def _show_policy(process: "pc.sequences.DecisionProcess") -> None:
    with st.container(horizontal=True, gap="medium"):
        discount = st.slider(
            "Discount",
            0.0,
            0.99,
            0.9,
            key="sequences_discount",
            persist_state="session",
            help="What a reward one step later is worth today. At 0 only the next reward counts.",
        )
        method = pick_view("Solve by", list(_METHODS), "sequences_solver")
    policy = ask(process.solve, discount, _METHODS[method])
    show_answer(policy)
    if process.counts is not None:
        show_table(policy.options.round(2))
    st.caption(f"{method} settled in round {policy.iterations:,}.")
    show_exports(policy, f"Best actions at a discount of {discount:g}")
