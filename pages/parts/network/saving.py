"""A network as a file, in each format."""

from functools import partial

import streamlit as st

import probcore as pc
from pages.parts import as_typed
from pages.parts.exports import download
from probcore import phrases


def offer_files(net: pc.BayesNet) -> None:
    for extension, title in pc.networks.FORMATS.items():
        text = partial(pc.networks.network_text, net, extension)
        download(title, text, f"network.{extension}", "application/octet-stream")
        if changed := pc.networks.respelled(net, extension):
            st.caption(
                as_typed(f"Other programs will see plainer names or states for {phrases.names(changed, 3)}.")
            )
