"""The floor for the dashboard: one slider and one Plotly chart."""

import plotly.graph_objects as go
import streamlit as st

st.title("Bare")
slope = st.slider("slope", 1, 100, 20)
st.plotly_chart(go.Figure(go.Bar(x=list(range(20)), y=[(slope * x) % 17 for x in range(20)])))
