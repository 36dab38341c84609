"""Support-vector machines, trained by sequential minimal optimisation."""

from mlalgos.svm.classifier import SVC
from mlalgos.svm.kernels import Kernel
from mlalgos.svm.solver import SMOState, smo

__all__ = ["SVC", "Kernel", "SMOState", "smo"]
