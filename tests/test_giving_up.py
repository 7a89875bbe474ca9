import pytest

from mlviz.training.reference import GivenUp, given_up_when


def in_scikit_learn(function):
    return type(function)(function.__code__, {"__name__": "sklearn.somewhere"})


@in_scikit_learn
def checks():
    try:
        yield
    finally:
        pass


@in_scikit_learn
def fit():
    pass


def test_a_generator_being_closed_does_not_swallow_the_request_to_stop():
    unfinished = checks()
    next(unfinished)
    with given_up_when(lambda: True):
        del unfinished
        with pytest.raises(GivenUp):
            fit()
