from mlviz.algorithms.linear.online.separability import separation


def test_it_stops_after_a_few_mistakes(slide, says):
    (run,) = slide("perceptron", "Learn from each mistake")
    says("After {} mistakes", run.now.state.mistakes)
    assert run.run.ending == "converged"


def test_the_weights_to_work_on_from(slide, says):
    (run,) = slide("perceptron", "By hand", 2)
    says("$w$ = ({}, {}) and $b$ = {}", *run.model["coef"][0], *run.model["intercept"])


def test_the_bound_is_far_above_the_mistakes_made(slide, says):
    (run,) = slide("perceptron", "The mistake bound")
    found = separation(run.now.data, 1)
    says("is {} here. It needed {}", (found.R / found.gamma) ** 2, run.now.state.mistakes)


def test_the_mistakes_on_xor_do_not_die_down(slide, says):
    (run,) = slide("perceptron", "No end on XOR")
    state = run.now.state
    says("epoch {} still makes {} mistakes", state.epoch, state.mistakes - state.earlier)
    assert separation(run.now.data, 1).separable is False
