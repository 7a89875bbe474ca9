from figures import accuracy, changed, tested
from scipy.spatial.distance import cdist

LESSON = "neighbours"


def hits(run):
    state = run.now.state
    nearest = cdist([state.query], run.now.data.X)[0].argsort()[: state.k]
    return len({*nearest} & {*state.neighbours})


def test_the_vote(slide, says):
    (run,) = slide(LESSON, "The majority vote")
    state, data = run.now.state, run.now.data
    assert data.class_name(state.prediction) == "A"
    says("A wins with {}", (data.y[state.neighbours] == state.prediction).sum())


def test_one_neighbour_flatters_itself(slide, says):
    (run,) = slide(LESSON, "One neighbour")
    says("training accuracy is {}%", accuracy(run))
    says("Only {}%", tested(run))
    says("so the {}% means", accuracy(run))


def test_more_neighbours_do_better_on_new_points(slide, says):
    one, many = slide(LESSON, "A larger k, a smoother boundary")
    says("falls to {}%", accuracy(many))
    says("rises from {}% to {}%", tested(one), tested(many))
    assert accuracy(many) < accuracy(one)


def test_hnsw_computes_few_of_the_distances(slide, says):
    (run,) = slide(LESSON, "HNSW: greedy search in layers")
    says("the {} nearest with {} distances out of {}", hits(run), run.now.loss, len(run.now.data.X))


def test_hnsw_skips_most_of_many_points(slide, says):
    (few,) = slide(LESSON, "HNSW: greedy search in layers")
    says("with {} distances", few.now.loss)
    (run,) = slide(LESSON, "A thousand points")
    says("{} points took {} distances", len(few.now.data.X), few.now.loss)
    says("Only {}, and it still finds all {} true", run.now.loss, hits(run))
    assert hits(run) == run.now.params.n_neighbors


def test_a_larger_ef_finds_the_missed_neighbour(slide, says):
    (run,) = slide(LESSON, "Try it: a missed neighbour")
    k = run.now.params.n_neighbors
    says("finds {} of the true {}", hits(run), k)
    assert hits(changed(run, ef=4)) == k
