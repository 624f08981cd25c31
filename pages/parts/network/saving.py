"""A network as a file, in each format."""

from functools import partial

import streamlit as st

import probcore as pc
from pages.parts import as_typed
from probcore import phrases


def offer_files(net: pc.BayesNet) -> None:
    for extension, title in pc.networks.FORMATS.items():
        st.download_button(
            title,
            partial(pc.networks.network_text, net, extension),
            file_name=f"network.{extension}",
            mime="application/octet-stream",
            on_click="ignore",
            width="stretch",
        )
        if changed := pc.networks.respelled(net, extension):
            st.caption(
                as_typed(f"Other programs will see plainer names or states for {phrases.names(changed, 3)}.")
            )
