"""The algorithms in this folder, in the order that the window lists them."""

from mlviz.algorithms.base import Family
from mlviz.algorithms.networks.autoencoder_explain import AUTOENCODER
from mlviz.algorithms.networks.gan_explain import GAN
from mlviz.algorithms.networks.network_explain import NEURAL_NETWORK

FAMILY = Family("Neural networks", (NEURAL_NETWORK, AUTOENCODER, GAN))
