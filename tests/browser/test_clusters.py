from tests.support import ROOT


def test_groups_become_a_column_on_other_pages(visitor):
    visitor.open("data").upload(ROOT / "data" / "old_faithful.csv").go("Clusters")
    visitor.sees("The rows fall into 2 groups").click("Add the groups to the table")
    visitor.sees("now has a column “cluster”").go("Curves")
    visitor.choose("Y", "cluster").sees("“cluster” = “group 2”")
