"""An invented bicycle works, to try Linehand on: a wheel shop kept in English, a paint shop kept in Chinese."""

from desktop_app.sample.questions import SampleQuestion, sample_questions
from desktop_app.sample.writing import write_sample

__all__ = ["SampleQuestion", "sample_questions", "write_sample"]
