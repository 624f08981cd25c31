from .explanation import Explanation as Explanation
from .model import NaiveBayes as NaiveBayes
