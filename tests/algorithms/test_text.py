from dataclasses import replace

import numpy as np
import pencil
import pytest
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer
from sklearn.metrics import adjusted_rand_score
from sklearn.naive_bayes import MultinomialNB
from support import example_spec, finished, states
from test_every_algorithm import assert_fit_to_show, frame_at

import mlviz
from mlviz.algorithms.text import bag
from mlviz.algorithms.text.tokens import words_of
from mlviz.data.corpus import Corpus
from mlviz.maths.notation import latex
from mlviz.maths.working import work
from mlviz.training.engine import Engine
from mlviz.training.result import Result
from mlviz.training.run import END
from mlviz.training.workings import formulas_of

NAMES = "text-naive-bayes", "lsi", "topic-lda"


def worked(run, step, row=None):
    """Each formula's value, by its meaning."""
    formulas = formulas_of(run.spec.algorithm, replace(run.moment(step), row=row))
    return {formula.meaning: np.squeeze(formula.value) for formula in formulas}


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


def test_a_message_read_word_by_word_ends_at_scikit_learns_posterior():
    spec = example_spec("text-naive-bayes", message="free free lunch, a zebra")
    run, counter = finished(spec), CountVectorizer(token_pattern=r"\w+")
    theirs = MultinomialNB().fit(counter.fit_transform(spec.data.texts), spec.data.y)
    steps, message = states(run), counter.transform([spec.params.message])
    assert [state.phase for state in steps[-7:]] == ["begin", *["word"] * 5, "predict"]
    assert steps[-1].scores == pytest.approx(theirs.predict_joint_log_proba(message)[0])
    assert steps[-1].posterior == pytest.approx(theirs.predict_proba(message)[0])


def test_naive_bayes_by_hand():
    spec = example_spec("text-naive-bayes/By hand")
    run = finished(spec)
    last = run.moment(run.last).state
    # The words are cash, lunch, now, team and win, and the classes are ham and spam.
    assert last.likelihood == pytest.approx(
        np.array([[1, 4, 2, 3, 2], [3, 1, 2, 1, 3]]) / [[12], [10]]
    )
    joint = np.array([3 / 5 * 2 / 12 * 1 / 12 * 4 / 12, 2 / 5 * 3 / 10 * 3 / 10 * 1 / 10])
    found = worked(run, run.last)
    assert found["prior × likelihood of the message m"] == pytest.approx(joint)
    assert found["posterior, by Bayes' theorem"] == pytest.approx(joint / joint.sum())


def test_a_message_too_long_to_multiply_out_still_has_its_posterior_worked():
    run = finished(
        example_spec("text-naive-bayes/By hand", message="cash lunch " * 40, alpha=1e-10)
    )
    odds = 2 / 3 * ((2 / 5 * 1e-10 / 5) / (1e-10 / 7 * 3 / 7)) ** 40
    ham, spam = worked(run, run.last)["posterior, by Bayes' theorem"]
    assert spam / ham == pytest.approx(odds, rel=1e-6, abs=0)


@pytest.mark.parametrize("name", NAMES)
def test_the_formulas_and_the_stage_follow_the_picked_document(name):
    spec = example_spec(f"{name}/By hand")
    run, step = finished(spec), 6 if name == "text-naive-bayes" else 1
    for row in range(len(spec.data)):
        now = replace(run.moment(step), row=row)
        assert work(formulas_of(spec.algorithm, now)).rows == ((row, row + 1),)
        passages = spec.algorithm.draw(now).columns[0][0].passages
        assert [each.id for each in passages if "▶" in each.words[0].text] == [row]


def test_test_rows_and_unlabelled_rows_teach_nothing():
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


def test_lsi_by_hand_folds_the_query_in_with_the_left_singular_vectors():
    run = finished(example_spec("lsi/By hand"))
    rare, common = np.log(5 / 2) + 1, np.log(5 / 3) + 1
    # The rows are auto, bread, car, engine and oil.
    A = np.array(
        [
            [0, rare, 0, 0],
            [0, 0, common, common],
            [rare, 0, 0, 0],
            [common, common, 0, 0],
            [0, common, common, 0],
        ]
    )
    A /= np.linalg.norm(A, axis=0)
    U = np.linalg.eigh(A @ A.T).eigenvectors[:, :-3:-1]
    q, d = U[0], U.T @ A[:, 0]
    found = worked(run, run.last)
    assert np.abs(found["the query, folded into the concept space"]) == pytest.approx(np.abs(q))
    assert found["cosine similarity"] == pytest.approx(q @ d / np.hypot(*q) / np.hypot(*d))
    assert found["cosine similarity"] > 0.97 > run.moment(run.last - 1).state.cosines[0] == 0
    folding, *_ = work(formulas_of(run.spec.algorithm, run.moment(run.last))).formulas
    assert r"U_k^{\top}" in latex(folding.symbols)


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


def test_lda_by_hand():
    run = finished(example_spec("topic-lda/By hand"))
    # Two columns for each document: cat and dog, twice, and then cake and tea, twice.
    gamma, x = run.moment(0).state.gamma, np.array([1, 1, 2, 1, 1, 1, 1, 2])
    dog = gamma[:, 1]
    a = gamma[:, 0] + 0.1
    b = (gamma[:, 3] + 0.1) / (gamma @ x - dog + 4 * 0.1)
    p = a * b / (a @ b)
    assert worked(run, 1)["conditional probability of each topic"] == pytest.approx(p)
    assert worked(run, 2)["new responsibilities"] == pytest.approx(0.3 * dog + 0.7 * p)
    assert list(Result(run.spec, None).predictions) in ([0, 0, 1, 1], [1, 1, 0, 0])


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
    for now, _ in pencil.moments(spec) if frame.picture else ():
        assert not list(pencil.faults(spec.algorithm, now))
    needs_classes = name == "text-naive-bayes" and case in ("one document", "no labels")
    assert (frame.ending == "unsuitable_data") == (case == "no words" or needs_classes)


@pytest.mark.parametrize("name", NAMES)
def test_the_formulas_agree_with_the_code_on_a_larger_corpus(name):
    texts, y = planted(200)
    spec = example_spec(name, Corpus.of("", tuple(texts), tuple(map(str, y))), test_share=0.2)
    for now, _ in pencil.moments(spec):
        for row in (now.row, 150, len(texts) + 7):
            assert not list(pencil.faults(spec.algorithm, replace(now, row=row)))


@pytest.mark.parametrize("name", NAMES)
def test_too_much_text_is_refused(name, monkeypatch):
    monkeypatch.setattr(bag, "MOST_CHARACTERS", 100)
    assert "Use a sample" in mlviz.train(name, *planted()).message


def sentence(run, step):
    now = run.moment(step)
    phase = next(each for each in run.spec.algorithm.phases if each.name == now.state.phase)
    return phase.sentence(now)


def test_lda_counts_as_many_changed_words_as_it_boxes():
    run = finished(example_spec("topic-lda/By hand"))
    assert "5 words here changed topic" in sentence(run, 2)


def test_smoothing_names_the_total_that_it_divides_by():
    run = finished(example_spec("text-naive-bayes/By hand"))
    assert "5 counts, so their total of 7 becomes 12" in sentence(run, 6)


def test_one_concept_gives_every_name_a_line_of_its_own():
    run = finished(example_spec("lsi/By hand"))
    names = run.spec.algorithm.draw(run.moment(2)).columns[1][0].marks[-1]
    assert len(set(names.xy[:, 1])) == len(names.texts) == 4 + 5


@pytest.mark.parametrize("seed", range(12))
def test_concepts_with_equal_singular_values_are_in_the_order_of_their_heaviest_words(seed):
    rng = np.random.default_rng(seed)
    picks = [rng.choice(list("pqrstu"), 3, replace=False) for _ in range(3)]
    twins = [" ".join(topic + word for word in words) for words in picks for topic in "ab"]
    model = mlviz.train("lsi", twins).model
    assert model["singular_values"][0] == pytest.approx(model["singular_values"][1])
    first, second = np.abs(model["components"]).round(9).argmax(axis=1)
    assert first < second
