"""A rectification case as a conversation in English or Chinese, for any host."""

from statekeel.drivers.rectification.conversation.meanings import Asked, Reader, meanings_schema
from statekeel.drivers.rectification.conversation.reading import read_reply
from statekeel.drivers.rectification.conversation.talk import Conversation
from statekeel.drivers.rectification.conversation.turns import Turn

__all__ = ["Asked", "Conversation", "Reader", "Turn", "meanings_schema", "read_reply"]
