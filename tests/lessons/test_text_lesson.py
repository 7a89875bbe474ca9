import numpy as np
import pytest
from figures import changed

LESSON = "text"


def top_words(run, count):
    words = np.array(run.model["feature_names"])
    return [set(words[np.argsort(-topic)[:count]]) for topic in run.model["components"]]


def posterior(run, label):
    return 100 * run.now.state.posterior[run.now.data.class_names.index(label)]


def test_the_spam_words_outweigh_the_others(slide, says):
    (run,) = slide(LESSON, "Naive Bayes: words as evidence")
    ham, spam = run.model["feature_log_prob"]
    ratio = dict(zip(run.model["feature_names"], spam - ham, strict=True))
    assert min(ratio["click"], ratio["win"]) > 0 > max(ratio["team"], ratio["lunch"])
    says("the posterior of spam is {}%", posterior(run, "spam"))


def test_one_unseen_word_rules_spam_out(slide, says):
    (run,) = slide(LESSON, "The zero-frequency problem")
    says("Ham, with a posterior of {}%", posterior(run, "ham"))
    assert run.model["feature_count"][1, list(run.model["feature_names"]).index("lunch")] == 0
    assert "as spam" in changed(run, message="Free now? Free today? Free").sentence


def test_smoothing_makes_the_unseen_word_possible(slide, says):
    (run,) = slide(LESSON, "Laplace smoothing")
    says("is now {}%", posterior(run, "spam"))


def test_two_concepts_find_the_cars(slide, says):
    (run,) = slide(LESSON, "LSI: search by meaning")
    says("reduce {} words to {} concepts", *run.model["components"].T.shape)
    row = run.now.data.texts.index("Oil for the car")
    says("“Oil for the car” has a cosine similarity of {}", run.now.state.cosines[row])


def test_ten_concepts_lose_the_cars(slide, says, quoted):
    (run,) = slide(LESSON, "Too many concepts")
    says("retained energy is {}%", 100 * run.metrics["share_kept"])
    cars = ["car" in text.lower() for text in run.now.data.texts]
    (cosine,) = quoted("a cosine similarity of {}")
    assert run.now.state.cosines[cars] == pytest.approx([cosine] * 3, abs=0.002)


def test_three_themes_emerge(slide, says):
    (run,) = slide(LESSON, "LDA: topics without labels")
    food, sport, space = top_words(run, 4)
    assert {"butter", "flour"} <= food
    assert {"match", "cup"} <= sport
    assert {"orbit", "rocket"} <= space
    says("mixes {} topics", np.sum(run.model["doc_topics"][-1] > 0.35))
    assert run.model["doc_topics"][-1].argmin() == 1


def test_stop_words_lead_the_topics(slide):
    (run,) = slide(LESSON, "Try it: stop words")
    assert set.union(*top_words(run, 1)) == {"the", "a", "and"}
