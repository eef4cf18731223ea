"""Marks, panels and scenes. The lessons import this as `draw`."""

from linedu.pictures.boards import *  # noqa: F403
from linedu.pictures.classifiers import *  # noqa: F403
from linedu.pictures.descents import *  # noqa: F403
from linedu.pictures.frame import Axis
from linedu.pictures.marks import *  # noqa: F403
from linedu.pictures.perceptrons import *  # noqa: F403
from linedu.pictures.planes import *  # noqa: F403
from linedu.pictures.proofs import *  # noqa: F403
from linedu.pictures.races import *  # noqa: F403
from linedu.pictures.scene import Panel, Scene
from linedu.pictures.space import *  # noqa: F403
from linedu.pictures.style import *  # noqa: F403
from linedu.pictures.surfaces import *  # noqa: F403
from linedu.pictures.words import counted, number, vector
