from figures import changed

LESSON = "neighbours"


def accuracies(run):
    return tuple(round(100 * run.metrics[name], 1) for name in ("accuracy", "test_accuracy"))


def test_the_vote(slide):
    (run,) = slide(LESSON, "Ask the neighbours")
    assert "goes to A, with 4 of 7 votes" in run.sentence


def test_one_neighbour_flatters_itself(slide):
    (run,) = slide(LESSON, "One neighbour")
    assert accuracies(run) == (100, 73.3)


def test_fifteen_neighbours_do_better_on_new_points(slide):
    one, fifteen = slide(LESSON, "More voters, a smoother map")
    assert (accuracies(one), accuracies(fifteen)) == ((100, 73.3), (91.4, 85))


def test_hnsw_measures_a_third_of_a_few_points(slide):
    (run,) = slide(LESSON, "HNSW: hop towards the query")
    assert dict(run.scene.figures) == {"Distances": "11 of 32", "Recall": "100%"}


def test_hnsw_skips_most_of_many_points(slide):
    (run,) = slide(LESSON, "A thousand points")
    assert "5 of the true 5 nearest with 41 distances" in run.sentence


def test_a_larger_ef_finds_the_missed_neighbour(slide):
    (run,) = slide(LESSON, "Try it: a missed neighbour")
    assert "2 of the true 3" in run.sentence
    assert "3 of the true 3" in changed(run, ef=4).sentence
