def test_a_messy_upload_is_explained_and_choices_survive_other_pages(visitor):
    text = "Report\n\nGröße;Preis\n" + "klein;1,5\ngroß;2,5\ngroß;4\n" * 4 + "groß;1;2\n"
    visitor.open("data").upload(("messy.csv", text.encode("cp1252")))
    visitor.sees("messy.csv has 12 rows").sees("line 16").sees("Windows-1252")
    visitor.type("Keep only rows where", "Preis > 2").sees("messy.csv has 8 rows")
    visitor.go("Tables").go("Data").sees("messy.csv has 8 rows")


def test_a_refused_upload_leaves_the_table_and_can_be_read_in_another_way(visitor):
    visitor.open("data")
    refusals = {b"": "is empty", b"a,b\n": "no rows", b"\x89PNG\r\n\x1a\n" + bytes(range(256)): "not a table"}
    for content, reason in refusals.items():
        visitor.upload(("bad.csv", content)).sees(reason).sees("titanic.csv has 1,309 rows")
    visitor.upload(("words.csv", b"oak,elm\n")).click("Read it in another way")
    visitor.page.get_by_role("combobox", name="Header").click()
    visitor.page.get_by_role("option", name="no header").click()
    visitor.settle().sees("words.csv has 1 row")
