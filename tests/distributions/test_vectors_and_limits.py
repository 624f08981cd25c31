from fractions import Fraction

import numpy as np
import pytest
from scipy import integrate, stats

import probcore as pc
from probcore import distributions as d

CAUCHY = d.distribution("student_t", df=1, centre=0, scale=1)
WAITS = d.distribution("exponential", rate=2)


@pytest.mark.parametrize(
    "vector",
    [
        d.multinomial(12, [0.5, 0.3, 0.2]),
        d.dirichlet([5, 3, 0.5]),
        d.bivariate_normal((1, -2), (2, 0.6), -0.7),
    ],
)
def test_a_vectors_moments_match_its_sample(vector):
    sample = vector.sample(200_000)
    np.testing.assert_allclose(sample.mean(axis=0), vector.mean, rtol=0.02)
    np.testing.assert_allclose(np.cov(sample.T), vector.covariance, rtol=0.04)
    assert pc.plots.figure(vector).data


def test_densities_on_the_triangle():
    assert d.dirichlet([5, 3, 0.5]).density([0.2, 0.3, 0.5]) == pytest.approx(
        stats.dirichlet.pdf([0.2, 0.3, 0.5], [5, 3, 0.5])
    )
    dots = pc.plots.figure(d.multinomial(9, [0.6, 0.4, 0])).data[0]
    assert dots.customdata[:, 3].sum() == pytest.approx(1)


def test_a_slice_is_the_joint_density_over_the_marginal():
    joint, y = d.bivariate_normal((1, -2), (2, 0.6), 0.8), np.linspace(-9, 6, 3_001)
    along = joint.density(np.c_[np.full_like(y, 2.5), y])
    assert integrate.simpson(along, x=y) == pytest.approx(joint.marginal(0).density(2.5))
    np.testing.assert_allclose(
        joint.given(2.5).conditional.density(y), along / joint.marginal(0).density(2.5)
    )


def test_d2_impossible_and_perfect_correlations_are_refused():
    with pytest.raises(pc.ProbcoreError, match=r"eigenvalue -0\.8"):
        d.multivariate_normal([0, 0, 0], [[1, 0.9, 0.9], [0.9, 1, -0.9], [0.9, -0.9, 1]])
    with pytest.raises(pc.ProbcoreError, match="no density"):
        d.bivariate_normal(correlation=1)


def test_very_different_units_are_not_taken_for_a_line():
    assert d.bivariate_normal((0, 0), (1e-12, 1e12)).density([0, 0]) == pytest.approx(1 / (2 * np.pi))


def test_the_binomial_nears_the_poisson_within_barbour_and_halls_bounds():
    for n in (10, 100, 10_000):
        assert 4 / n / 32 < d.poisson_limit(4, n).distance < 4 / n


def test_running_averages_settle_unless_there_is_no_mean():
    long, short = d.large_numbers(WAITS, 10_000), d.large_numbers(WAITS, 10)
    assert np.abs(long.averages[:, -1] - 0.5).max() < 0.02
    assert (long.averages[:, 0] == short.averages[:, 0]).all()
    assert "never settle" in d.large_numbers(CAUCHY).summary


def test_averages_become_normal_unless_there_is_no_variance():
    single = d.central_limit(WAITS, 1)
    assert single.gap == pytest.approx(stats.kstest(single.averages.values, "norm").statistic)
    assert single.gap > 0.15 and d.central_limit(WAITS, 200).gap < 0.03
    with pytest.raises(pc.ProbcoreError, match="finite variance"):
        d.central_limit(CAUCHY)


@pytest.mark.parametrize(
    ("question", "chance"),
    [
        (("dice", 2, "total = 7"), Fraction(1, 6)),
        (("dice", 1, "total >= 5", "die1 in (2, 4, 6)"), Fraction(1, 3)),
        (("dice", 4, "sixes >= 1"), 1 - Fraction(5, 6) ** 4),
        (("coins", 2, "heads = 2", "heads >= 1"), Fraction(1, 3)),
        (("coins", 1, "heads >= 2"), 0),
        (("coins", 8, "heads between 3 and 5"), Fraction(182, 256)),
        (("cards", 1, "rank = K or suit = hearts"), Fraction(16, 52)),
        (("cards", 2, "rank2 = A", "rank1 = A"), Fraction(3, 51)),
    ],
)
def test_events_on_coins_dice_and_cards(question, chance):
    result = d.space_event(*question)
    assert result.probability == chance
    assert (pc.plots.figure(result).data[0].z == 2).sum() == result.working.count


def test_an_impossible_condition_is_said_in_words():
    with pytest.raises(pc.ProbcoreError, match="No outcome meets total > 12"):
        d.space_event("dice", 2, "die1 = 1", "total > 12")
