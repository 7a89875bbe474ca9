from figures import best, changed

LESSON = "bias-variance"


def test_every_sample_is_fresh(slide, says):
    (run,) = slide(LESSON, "Another sample, another fit")
    says("draw {} more", len({model.data.X.tobytes() for model in run.now.state.models}))


def test_a_line_is_biased(slide, says):
    (run,) = slide(LESSON, "A line is biased")
    says("bias² is {}, and the variance only {}", run.metrics["bias²"], run.metrics["variance"])


def test_a_flexible_curve_has_variance_most_of_all_at_the_ends(slide, says):
    (run,) = slide(LESSON, "A flexible curve has variance")
    says("variance, to {}", run.metrics["variance"])
    says("bias² of {}", run.metrics["bias²"])
    assert abs(run.now.data.X[run.now.state.variance.argmax(), 0] - 3) > 2.5


def test_the_sum_is_lowest_between_the_ends(slide, says):
    (run,) = slide(LESSON, "The trade-off")
    says("lowest at degree {}", best(run, "degree")[0])
    says("the noise, {}", run.metrics["noise"])


def test_one_neighbour_has_more_variance(slide, says):
    runs = slide(LESSON, "The Bayes boundary")
    says("{} against {}", *(run.metrics["variance"] for run in runs))
    says("from {} to {}", *(run.metrics["expected error"] for run in runs))


def test_a_forest_has_less_variance_than_a_tree(slide, says):
    runs = slide(LESSON, "Averaging lowers the variance")
    says("from {} for one tree to {}", *(run.metrics["variance"] for run in runs))
    says("at {} and {}", *(run.metrics["bias²"] for run in runs))


def test_a_shallow_tree_has_less_variance_and_less_error(slide, says):
    (run,) = slide(LESSON, "Your turn: real data")
    says("variance is {}", run.metrics["variance"])
    shallow = changed(run, max_depth=2).metrics
    assert shallow["variance"] < run.metrics["variance"]
    assert shallow["expected error"] < run.metrics["expected error"]
