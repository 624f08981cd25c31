from . import kinds as kinds
from . import learning as learning
from . import sampling as sampling
from .model import BayesNet as BayesNet
from .node import Node as Node
