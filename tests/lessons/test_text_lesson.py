import numpy as np
import pytest
from figures import changed

LESSON = "text"


def top_words(run, count):
    words = np.array(run.model["feature_names"])
    return [set(words[np.argsort(-topic)[:count]]) for topic in run.model["components"]]


def test_the_spam_words_outweigh_the_others(slide):
    (run,) = slide(LESSON, "Naive Bayes: words as evidence")
    ham, spam = run.model["feature_log_prob"]
    push = dict(zip(run.model["feature_names"], spam - ham, strict=True))
    assert min(push["click"], push["win"]) > 0 > max(push["team"], push["lunch"])
    assert "spam, with a chance of 83%" in run.sentence


def test_lunch_vetoes_spam(slide):
    (run,) = slide(LESSON, "One word vetoes")
    assert "ham, with a chance of 89.2%" in run.sentence
    assert "called spam" in changed(run, message="Free now? Free today? Free").sentence


def test_smoothing_lifts_the_veto(slide):
    (run,) = slide(LESSON, "Smoothing lifts the veto")
    assert "spam, with a chance of 86.7%" in run.sentence


def test_two_concepts_find_the_cars(slide):
    (run,) = slide(LESSON, "LSI: search by meaning")
    assert np.shape(run.model["components"]) == (2, 12)
    assert run.now.data.texts[4] == "Oil for the car"
    assert "Document 5 shares no word with “automobile”, yet scores 0.99" in run.sentence


def test_ten_concepts_lose_the_cars(slide):
    (run,) = slide(LESSON, "Too many concepts")
    query = run.model["components"][:, list(run.model["feature_names"]).index("automobile")]
    assert run.metrics["share_kept"] == pytest.approx(1)
    assert run.model["embedding"][[0, 2, 4]] @ query == pytest.approx(0, abs=0.002)


def test_three_themes_emerge(slide):
    (run,) = slide(LESSON, "LDA: topics without labels")
    food, sport, space = top_words(run, 4)
    assert {"butter", "flour"} <= food
    assert {"match", "cup"} <= sport
    assert {"orbit", "rocket"} <= space
    assert run.model["doc_topics"][-1][[0, 2]].min() > 0.35


def test_common_words_lead_the_topics(slide):
    (run,) = slide(LESSON, "Try it: common words")
    assert set.union(*top_words(run, 1)) == {"the", "a", "and"}
