import numpy as np
import pandas as pd
import pytest
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.naive_bayes import MultinomialNB

import probcore as pc
from probcore.classify.words import words_in
from tests.support import reference_file


@pytest.fixture(scope="module")
def messages():
    return pc.dataset.read_example("messages")


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Win £500, WIN now!", ["win", "£", "500", "now", "!", "a 3-digit number"]),
        ("免费领取，好", ["免费", "费领", "领取", "好"]),
        ("Größe ＡＢ नमस्ते", ["grösse", "ab", "नमस्ते"]),
    ],
)
def test_texts_split_into_words_or_character_pairs(text, words):
    assert words_in(text) == words


def test_the_textbook_model_of_words_matches_scikit_learn(messages):
    frame = messages.frame
    x = CountVectorizer(analyzer=words_in, min_df=2).fit_transform(frame["message"])
    ours = pc.NaiveBayes.fit(messages, "kind", textbook=True).posterior(messages)
    np.testing.assert_allclose(ours, MultinomialNB().fit(x, frame["kind"]).predict_proba(x), rtol=1e-9)


def test_a_message_is_explained_word_by_word(messages):
    model = pc.NaiveBayes.fit(messages, "kind")
    explanation = model.explain({"message": "Claim your prize, zebra, tomorrow"}, "spam")
    pushes = {step.value: step.evidence[1] - step.evidence[0] for step in explanation.steps}
    assert set(pushes) == {"claim", "your", "prize", "tomorrow"}
    assert pushes["claim"] > 0 > pushes["tomorrow"]
    np.testing.assert_allclose(explanation.path.iloc[-1], explanation.posterior)
    assert "no evidence" in model.explain({"message": "zebra"}).notes[0]
    assert "cruise" not in model.to_json(), "a word of a single message is not kept"


def test_chinese_messages_are_told_apart():
    rng = np.random.default_rng(0)
    phrases = {
        "垃圾": ["恭喜中奖", "免费领取", "点击链接", "限时优惠", "请尽快", "回复退订"],
        "正常": ["明天开会", "一起吃饭", "到家了吗", "周末见面", "请尽快", "路上小心"],
    }
    rows = [("，".join(rng.choice(words, 4)), kind) for kind, words in phrases.items() for _ in range(40)]
    model = pc.NaiveBayes.fit(pd.DataFrame(rows, columns=["短信", "类别"]), "类别")
    assert list(
        model.posterior(pd.DataFrame({"短信": ["您已中奖可免费拿", "晚上吃饭见面"]})).idxmax(axis=1)
    ) == ["垃圾", "正常"]


def test_sms_spam_is_at_least_98_percent_right():
    evaluation = pc.classify.cross_validate(pc.read_csv(reference_file("test_only/sms_spam.csv")), "label")
    assert evaluation.accuracy >= 0.98 and evaluation.calibration_error < 0.02
