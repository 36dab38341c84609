"""The support-vector classifier. Its time grows as the square of the rows."""

from case import classifier, halves
from sklearn import svm as sk_svm
from sklearn.datasets import make_moons

from mlalgos import svm


def moons(size):
    """Two noisy crescents, of 2,000 training points in all."""
    return halves(*make_moons(4000, noise=0.3, random_state=0))


CASES = [
    classifier(svm.SVC, sk_svm.SVC, sizes=("small", "medium", "wide", "classes", "real")),
    classifier(svm.SVC, sk_svm.SVC, data=moons, sizes=("small",), note="2 columns"),
]
