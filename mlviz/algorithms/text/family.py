"""The algorithms in this folder, in the order that the window lists them."""

from mlviz.algorithms.base import Family
from mlviz.algorithms.text.lda_explain import TOPIC_LDA
from mlviz.algorithms.text.lsi_explain import LSI
from mlviz.algorithms.text.naive_explain import TEXT_NAIVE_BAYES

FAMILY = Family("Text", (TEXT_NAIVE_BAYES, LSI, TOPIC_LDA))
