import numpy as np
import pytest
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer
from sklearn.metrics import adjusted_rand_score
from sklearn.naive_bayes import MultinomialNB
from support import example_spec, finished
from test_every_algorithm import assert_fit_to_show, frame_at

import mlviz
from mlviz.algorithms.text import bag
from mlviz.algorithms.text.tokens import words_of
from mlviz.data.corpus import Corpus
from mlviz.training.engine import Engine
from mlviz.training.result import Result
from mlviz.training.run import END

NAMES = "text-naive-bayes", "lsi", "topic-lda"


def planted(documents=90, topics=3, words=20, length=25, seed=0):
    """Each topic has words of its own, and makes up most of its documents."""
    rng = np.random.default_rng(seed)
    main = rng.integers(topics, size=documents)
    stray = rng.integers(topics, size=(documents, length))
    topic = np.where(rng.random(stray.shape) < 0.8, main[:, None], stray)
    ids = topic * words + rng.integers(words, size=topic.shape)
    return [" ".join(f"w{n:03}" for n in row) for row in ids], main


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("I don’t own a CAR_2!", ["i", "don't", "own", "a", "car", "2"]),
        ("हिन्दी भाषा।", ["हिन्दी", "भाषा"]),
        ("Cafe\u0301 café, и Мир", ["café", "café", "и", "мир"]),
        ("机器学习。猫 GPU快", ["机器", "器学", "学习", "猫", "gpu", "快"]),
        ("น้ำดี", ["น้ํา", "าดี"]),
        ("... 🙂", []),
    ],
)
def test_words_in_any_script(text, words):
    assert words_of(text) == words


@pytest.mark.parametrize("alpha", [0.01, 1, 7])
def test_naive_bayes_matches_scikit_learn(alpha):
    texts, y = planted(length=4)
    new = [*planted(length=3, seed=1)[0], "", "unheard of"]
    ours, counter = mlviz.train("text-naive-bayes", texts, y, alpha=alpha), CountVectorizer()
    theirs = MultinomialNB(alpha=alpha).fit(counter.fit_transform(texts), y)
    assert list(ours.model["feature_names"]) == list(counter.get_feature_names_out())
    assert ours.model["feature_log_prob"] == pytest.approx(theirs.feature_log_prob_)
    assert ours.model["class_log_prior"] == pytest.approx(theirs.class_log_prior_)
    assert np.array_equal(ours.predict(new), theirs.predict(counter.transform(new)))
    assert ours.metrics["accuracy"] == theirs.score(counter.transform(texts), y)


def test_a_message_read_word_by_word_ends_at_scikit_learns_chances():
    spec = example_spec("text-naive-bayes", message="free free lunch, a zebra")
    run, counter = finished(spec), CountVectorizer(token_pattern=r"\w+")
    theirs = MultinomialNB().fit(counter.fit_transform(spec.data.texts), spec.data.y)
    scores = run.moment(run.last).state.scores
    assert len(scores) == 1 + 5
    (joint,) = theirs.predict_joint_log_proba(counter.transform([spec.params.message]))
    assert scores[-1] == pytest.approx(joint)


def test_held_out_and_unlabelled_rows_teach_nothing():
    labels = ("a", "b", "") * 10
    corpus = Corpus.of("", tuple(f"own{n} {label}" for n, label in enumerate(labels)), labels)
    spec = example_spec("text-naive-bayes", corpus, test_share=0.3)
    result, taught = Result(spec, None), spec.prepared().taught
    own = {word for word in result.model["feature_names"] if word.startswith("own")}
    assert own == {f"own{n}" for n in np.flatnonzero(taught)}
    assert len(own) < 20
    assert (len(result.predictions), result.metrics["test_accuracy"]) == (30, 1)


@pytest.mark.parametrize("documents", [12, 200])
def test_lsi_matches_an_exact_svd_of_scikit_learns_tf_idf(documents):
    texts, _ = planted(documents)
    ours, A = mlviz.train("lsi", texts, n_components=3), TfidfVectorizer().fit_transform(texts)
    _, s, V = np.linalg.svd(A.toarray())
    assert ours.ending == "converged"
    assert ours.model["singular_values"] == pytest.approx(s[:3], rel=1e-5)
    assert np.abs(ours.model["components"] @ V[:3].T) == pytest.approx(np.eye(3), abs=5e-3)
    assert ours.predict(texts) == pytest.approx(ours.model["embedding"], abs=1e-8)


def test_lsi_admits_an_unfinished_svd():
    assert mlviz.train("lsi", planted(200)[0], n_iter=1).ending == "step_limit"


def test_the_usual_query_finds_documents_without_its_words():
    spec = example_spec("lsi")
    run, motoring = finished(spec), np.array(spec.data.labels) == "motoring"
    plain, latent = (run.moment(step).state.cosines for step in (run.last - 1, run.last))
    assert np.sum(plain[motoring] == 0) == 3
    assert latent[motoring].min() > 0.9 > latent[~motoring].max()


@pytest.mark.parametrize("seed", range(3))
def test_lda_recovers_planted_topics(seed):
    (texts, main), (new, new_main) = planted(), planted(seed=1)
    ours = mlviz.train("topic-lda", texts, n_components=3, seed=seed)
    assert ours.ending == "converged"
    found = np.r_[ours.predictions, ours.predict(new)]
    assert adjusted_rand_score(np.r_[main, new_main], found) == 1
    owners = np.argsort(-ours.model["components"])[:, :12] // 20
    assert sorted(map(set, owners.tolist()), key=min) == [{0}, {1}, {2}]
    # As in scikit-learn, the components are counts plus the prior.
    assert ours.model["components"].sum() == pytest.approx(90 * 25 + 60)


def test_lda_gives_a_document_without_words_the_prior():
    ours = mlviz.train("topic-lda", ["cats chase mice", "", "bonds rally"], n_components=4)
    assert ours.model["doc_topics"][1] == pytest.approx([0.25] * 4)
    assert ours.predictions[1] == ours.predict(["unheard"])[0] == -1


POOR = {
    "no words": (("", "?!"), "ab"),
    "one word": (("word", "word"), "ab"),
    "one document": (("cats purr",), "a"),
    "no labels": (("cats", "dogs"), ("", "")),
    "an empty class": (("cats purr", "", "dogs bark"), "aba"),
    "empty at first": (("",) * 20 + ("cats purr", "dogs bark"), "ab" * 11),
    "long": (("x" * 900, "many words here " * 300), ("y" * 300, "z" * 300)),
    "many classes": (tuple(f"w{n} free" for n in range(30)), [f"c{n}" for n in range(30)]),
}


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize("case", POOR)
def test_poor_texts_get_a_plain_sentence(name, case):
    texts, labels = POOR[case]
    spec, engine = example_spec(name, Corpus.of("", texts, tuple(labels))), Engine()
    for step in (*range(20), END):
        if (frame := frame_at(engine, spec, step)).picture:
            assert_fit_to_show(frame)
    assert frame.message.endswith(".")
    needs_classes = name == "text-naive-bayes" and case in ("one document", "no labels")
    assert (frame.ending == "unsuitable_data") == (case == "no words" or needs_classes)


@pytest.mark.parametrize("name", NAMES)
def test_too_much_text_is_refused(name, monkeypatch):
    monkeypatch.setattr(bag, "MOST_CHARACTERS", 100)
    assert "Use a sample" in mlviz.train(name, *planted()).message
