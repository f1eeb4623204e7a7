"""Each promise of the manual as a property, for the checkers. Production runs none of them."""

from statekeel.grade.promises.grades import OF_GRADES
from statekeel.grade.promises.refusals import REFUSALS
from statekeel.grade.promises.rounds import OF_ROUNDS

PROMISES = (*OF_ROUNDS, *OF_GRADES, *REFUSALS)
