from .core.bundled import sample_archive as sample_archive
from .core.errors import FlakymineError as FlakymineError
from .core.findings import Finding as Finding
from .core.records import Message as Message
from .core.records import Problem as Problem
from .download import fetch as fetch
from .download.job import Download as Download
from .labelling.classify import Classification as Classification
from .labelling.classify import classify as classify
from .learning.classifier import Classifier as Classifier
from .learning.evaluation import evaluate as evaluate
from .learning.evaluation import write_sample as write_sample
from .learning.evaluation.result import Evaluation as Evaluation
from .learning.training import train as train
from .learning.validation import Validation as Validation
from .learning.validation import agreement as agreement
from .learning.validation import disagreements as disagreements
from .learning.validation import validate as validate
from .mining import load as load
from .mining import mine as mine
from .pipeline.reading import Reading as Reading
from .pipeline.reading import read as read
from .study import Study as Study
from .views.charts.canvas import Chart as Chart
from .views.incident import IncidentView as IncidentView
from .views.timeline import Timeline as Timeline

__version__: str
