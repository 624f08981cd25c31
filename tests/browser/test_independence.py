from tests.support import ROOT


def test_a_given_column_changes_the_answer(visitor):
    visitor.open("data").upload(ROOT / "data" / "berkeley_admissions.csv")
    visitor.go("Independence").sees("“gender” goes with “admit”. The link is weak (effect 0.14")
    visitor.choose("given these (Z)", "dept").sees("It shows most in cases with dept = A")
    visitor.click("Seen and expected").sees("P(X|Z) P(Y|Z)")
    assert b"Female,Admitted,dept = A,89," in visitor.download("CSV", 1)
