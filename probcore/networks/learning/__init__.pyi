from .equivalence import structural_distance as structural_distance
from .learner import LearnedNetwork as LearnedNetwork
from .learner import learn_network as learn_network
from .states import as_states as as_states
