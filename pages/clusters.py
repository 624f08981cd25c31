from pages.parts import page, pick_tab
from pages.parts.clusters import groups, maps, smoothing

SECTIONS = {
    "Groups": groups.show,
    "Density": smoothing.show_density,
    "Mean shift": smoothing.show_mean_shift,
    "Map": maps.show,
}

with page("Clusters", "Are there hidden groups?"):
    SECTIONS[pick_tab(list(SECTIONS), "clusters_tab")]()
